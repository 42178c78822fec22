package web

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
)

func TestALaneBoundsWorkAndItsQueue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, started, release, results := newLane(2), make(chan bool, maxQueue), make(chan bool), make(chan error)
		ctx, leave := context.WithCancel(t.Context())
		for range maxQueue + 1 {
			go func() { results <- l.do(ctx, func() error { started <- true; <-release; return nil }) }()
		}
		if synctest.Wait(); len(started) != 2 || !errors.Is(<-results, errBusy) {
			t.Errorf("%d are at work, want 2, and one refused", len(started))
		}
		leave()
		for range maxQueue - 2 {
			if err := <-results; !errors.Is(err, context.Canceled) {
				t.Errorf("one who left the queue got %v", err)
			}
		}
		close(release)
		if err := errors.Join(<-results, <-results, l.do(t.Context(), func() error { return nil })); err != nil {
			t.Error(err)
		}
	})
}
