package engine

import (
	"slices"

	"ridesim/event"
)

// A recorder turns a day's steps, which come in order of time, into a tape for each driver.
//
// Writing straight to a large fleet's tapes would miss the cache at every step.
// So a few drivers share each reel, and it is cut into their tapes at dusk.
type recorder struct {
	// reels hold steps, each after a byte for its driver's place in the reel and a byte for its length.
	reels [][]byte
	spare []byte
	// latest is each driver's latest step, and elapsed the time since it for each of a tick's turns.
	latest, elapsed []event.Time
}

const driversPerReel = 128

func newRecorder(drivers int) recorder {
	return recorder{reels: make([][]byte, (drivers+driversPerReel-1)/driversPerReel), latest: make([]event.Time, drivers)}
}

// reset forgets a day, and spoils its tapes.
func (r *recorder) reset() {
	clear(r.latest)
	for i := range r.reels {
		r.reels[i] = r.reels[i][:0]
	}
}

func (r *recorder) add(turns []event.Turn, decisions []event.Decision) {
	// In a pass of their own, these cache misses overlap.
	elapsed := r.elapsed[:0]
	for i := range turns {
		latest := &r.latest[turns[i].Driver]
		elapsed, *latest = append(elapsed, turns[i].Time-*latest), turns[i].Time
	}
	r.elapsed = elapsed
	for i := range turns {
		id := uint32(turns[i].Driver)
		reel := r.reels[id/driversPerReel]
		start := len(reel) + 2
		reel = event.Tape(append(reel, byte(id%driversPerReel), 0)).Append(elapsed[i], &turns[i], &decisions[i])
		reel[start-1] = byte(len(reel) - start)
		r.reels[id/driversPerReel] = reel
	}
}

// cut fills in each driver's tape, once the day is over.
func (r *recorder) cut(tapes []event.Tape) {
	for i, reel := range r.reels {
		var lengths [driversPerReel]int
		for rest := reel; len(rest) > 0; rest = rest[2+int(rest[1]):] {
			lengths[rest[0]] += int(rest[1])
		}
		own, sorted, at := tapes[i*driversPerReel:min((i+1)*driversPerReel, len(tapes))], slices.Grow(r.spare[:0], len(reel)), 0
		for d := range own {
			own[d] = sorted[at : at : at+lengths[d]]
			at += lengths[d]
		}
		for rest := reel; len(rest) > 0; {
			d, end := rest[0], 2+int(rest[1])
			own[d], rest = append(own[d], rest[2:end]...), rest[end:]
		}
		r.reels[i], r.spare = sorted, reel
	}
}
