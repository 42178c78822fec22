package engine

import (
	"slices"

	"ridesim/event"
	"ridesim/internal/warm"
)

// A recorder turns a day's steps, which come in order of time, into a tape and sums for each driver.
//
// Writing straight to a large fleet's tapes would miss the cache at every step.
// So a few drivers share each reel, and it is cut into their tapes at dusk.
type recorder struct {
	// reels hold steps, each after a byte for its driver's place in the reel and a byte for its length.
	reels    [][]byte
	spare    []byte
	accounts []account // by driver
	lines    warm.List
}

// An account is what a recorder keeps of one driver from step to step.
type account struct {
	pen   event.Pen
	work  event.Work
	bytes int // of her tape

	_ [24]byte // so that each fills two cache lines
}

const driversPerReel = 128

func newRecorder(drivers int) recorder {
	reels := (drivers + driversPerReel - 1) / driversPerReel
	return recorder{reels: make([][]byte, reels), accounts: make([]account, drivers)}
}

// reset forgets a day, and spoils its tapes.
func (r *recorder) reset() {
	clear(r.accounts)
	for i := range r.reels {
		r.reels[i] = r.reels[i][:0]
	}
}

func (r *recorder) add(turns []event.Turn, decisions []event.Decision) {
	lines := r.lines
	for i := range turns {
		lines = warm.Whole(lines, &r.accounts[turns[i].Driver])
	}
	// With few turns to many reels, most of those fetched would go unused.
	for i := 0; i < len(r.reels) && len(r.reels) <= len(turns); i++ {
		ahead := r.room(i)
		lines = append(lines, warm.At(&ahead[warm.LineBytes]), warm.At(&ahead[2*warm.LineBytes]))
	}
	r.lines = lines.Fetch()
	for i := range turns {
		t, id := &turns[i], uint32(turns[i].Driver)
		a, reel := &r.accounts[id], r.reels[id/driversPerReel]
		a.work.AddStep(t, &decisions[i])
		start := len(reel) + 2
		reel = a.pen.Append(append(reel, byte(id%driversPerReel), 0), t, &decisions[i])
		reel[start-1], a.bytes = byte(len(reel)-start), a.bytes+len(reel)-start
		r.reels[id/driversPerReel] = reel
	}
}

// room returns a page or more of memory at a reel's end. It doubles the reel, since append's smaller steps leave more garbage.
func (r *recorder) room(i int) []byte {
	const page = 4096
	if reel := r.reels[i]; cap(reel)-len(reel) < page {
		r.reels[i] = slices.Grow(reel, max(len(reel), 2*page))
	}
	return r.reels[i][len(r.reels[i]):cap(r.reels[i])]
}

// cut fills in each driver's tape and sums, once the day is over.
func (r *recorder) cut(tapes []event.Tape, work []event.Work) {
	for id := range work {
		work[id] = r.accounts[id].work
	}
	for i, reel := range r.reels {
		own, sorted, at := tapes[i*driversPerReel:min((i+1)*driversPerReel, len(tapes))], slices.Grow(r.spare[:0], len(reel)), 0
		for d := range own {
			end := at + r.accounts[i*driversPerReel+d].bytes
			own[d], at = sorted[at:at:end], end
		}
		for rest := reel; len(rest) > 0; {
			d, end := rest[0], 2+int(rest[1])
			own[d], rest = append(own[d], rest[2:end]...), rest[end:]
		}
		r.reels[i], r.spare = sorted, reel
	}
}
