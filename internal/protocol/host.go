package protocol

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"runtime"
	"strings"

	"ridesim/city"
	"ridesim/drivers"
	"ridesim/event"
	"ridesim/internal/reuse"
)

// A Host is the drivers' end of a link, for built-in policies. It knows only
// what its messages say, and answers each in the form that it came in.
type Host struct {
	fleet     *drivers.Fleet
	tick      event.Tick
	decisions []event.Decision
	reply     []byte
}

var errUnbriefed = errors.New("a message came before the brief")

// Answer returns the reply to a message. It is valid until the next call.
func (h *Host) Answer(message []byte) []byte {
	if len(message) > 0 && message[0] == '{' {
		return h.answerJSON(message)
	}
	h.reply = append(h.reply[:0], doneReply)
	if err := contain(func() error { return h.handleBinary(message) }); err != nil {
		return append([]byte{failedReply}, err.Error()...)
	}
	return h.reply
}

// contain turns a policy's panic into the failure of one run, for a worker hosts many.
func contain(handle func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("a policy panicked: %v, at %s", cause, panicSite())
		}
	}()
	return handle()
}

// panicSite returns the file and line that panicked, when called by a deferred function.
func panicSite() string {
	var callers [16]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers[:])])
	for {
		if frame, more := frames.Next(); !more || !strings.HasPrefix(frame.Function, "runtime.") {
			return fmt.Sprint(path.Base(frame.File), ":", frame.Line)
		}
	}
}

func (h *Host) handleBinary(message []byte) error {
	if len(message) == 0 {
		return event.ErrMalformed
	}
	switch kind, body := message[0], message[1:]; {
	case kind == briefMessage:
		var k kit
		if err := json.Unmarshal(body, &k); err != nil {
			return err
		}
		return h.equip(&k)
	case h.fleet == nil:
		return errUnbriefed
	case kind == tablesMessage:
		return h.fleet.LoadTables(body)
	case kind == tickMessage:
		if err := h.tick.Decode(body, h.fleet.Map.Zones()); err != nil {
			return err
		}
		err := h.decide()
		h.reply = event.AppendDecisions(h.reply, h.decisions)
		return err
	}
	return event.ErrMalformed
}

func (h *Host) equip(k *kit) error {
	m, err := city.ParseMap(k.Map)
	if err == nil {
		h.fleet, err = drivers.NewFleet(m, k.Plan, k.Drivers)
	}
	return err
}

func (h *Host) decide() error {
	return h.fleet.Answer(&h.tick, reuse.Resize(&h.decisions, len(h.tick.Turns)))
}
