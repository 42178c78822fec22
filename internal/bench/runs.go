package main

import "fmt"

// overTCP is the trial of a run with one worker, who joins the run's own server over loopback.
// Its wall time is the run's. Its CPU time and memory are the sums of both processes.
func (b *bench) overTCP(run string) trial {
	return func() (r result, err error) {
		p, err := b.start(b.ridesimCommand(run + " --nats-listen 127.0.0.1:0 --workers 1"))
		if err != nil {
			return r, err
		}
		defer p.stop()
		url, err := p.await(p.stderr, `(nats://[\d.:]+)`)
		if err != nil {
			return r, err
		}
		return b.withWorker(url, p.result)
	}
}

// throughServer is overTCP with a stock NATS server between the two, as a third process.
func (b *bench) throughServer(run string) trial {
	return func() (r result, err error) {
		server, err := b.start(b.command(b.natsServer, "--addr", "127.0.0.1", "--port", "-1"))
		if err != nil {
			return r, err
		}
		defer func() {
			spent := server.stop()
			r.add(spent)
			r.serverCPU = spent.cpu
		}()
		address, err := server.await(server.stderr, `client connections on (\S+)\n`)
		if err != nil {
			return r, err
		}
		return b.withWorker(address, b.cli(run+" --workers 1 --nats "+address))
	}
}

// withWorker adds to a trial the cost of a worker who joins a server first.
func (b *bench) withWorker(url string, try trial) (r result, err error) {
	worker, err := b.start(b.ridesimCommand("worker --nats " + url))
	if err != nil {
		return r, err
	}
	defer func() { r.add(worker.stop()) }()
	if _, err := worker.await(worker.stderr, `(waiting for work)`); err != nil {
		return r, err
	}
	return try()
}

// add counts a process that ran alongside.
func (c *cost) add(other cost) {
	c.cpu += other.cpu
	c.resident += other.resident
	c.heap += other.heap
}

// resumed is the trial of finishing a run that was killed after some days.
func (b *bench) resumed(run string, days int) trial {
	return func() (result, error) {
		p, err := b.start(b.ridesimCommand(run + " --verbose"))
		if err != nil {
			return result{}, err
		}
		_, err = p.await(p.stderr, fmt.Sprintf(`("day":%d),`, days))
		if p.stop(); err != nil {
			return result{}, err
		}
		return b.cli("run --resume --log out.ridelog")()
	}
}

// A subject is a decision for the debugger to work on.
type subject struct {
	driver, day    int
	decision, zone string
}

// pick finds a paid ride on the last day of run.ridelog, so that all of her history bears on it
// and declining it changes something.
func (b *bench) pick(s size) (subject, error) {
	for driver := s.drivers / 2; driver > 0; driver-- {
		var shift struct {
			Decisions []struct {
				ID, Zone string
				Reward   float64
			}
		}
		found := subject{driver: driver, day: s.days}
		if _, err := b.decode(b.ridesimCommand(found.shift()), &shift); err != nil {
			return found, err
		}
		for _, d := range shift.Decisions {
			if d.Reward > 0 {
				found.decision, found.zone = d.ID, d.Zone
				return found, nil
			}
		}
	}
	return subject{}, fmt.Errorf("no driver earned anything on day %d, so there is no ride to debug", s.days)
}

func (s subject) shift() string {
	return fmt.Sprintf("shift run.ridelog --driver %d --day %d", s.driver, s.day)
}

func (s subject) blame() string { return "blame run.ridelog --decision " + s.decision }

func (s subject) fork(futures int) string {
	return fmt.Sprintf("fork run.ridelog --decision %s --decline --futures %d", s.decision, futures)
}
