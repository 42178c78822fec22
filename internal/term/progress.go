package term

import (
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// A Bar shows how far work has come. It is safe for concurrent use. Its drawing
// errors are dropped, since they should not stop the work.
type Bar struct {
	drawn *progressbar.ProgressBar // nil off a terminal
}

// Progress starts a bar of total steps, which draws only if w is a terminal.
func Progress(w io.Writer, label string, total int) *Bar {
	if file, ok := w.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) || total <= 0 {
		return &Bar{}
	}
	return newBar(w, label, total)
}

func newBar(w io.Writer, label string, total int) *Bar {
	return &Bar{progressbar.NewOptions(total,
		progressbar.OptionSetWriter(w),
		progressbar.OptionSetDescription(Safe(label)),
		progressbar.OptionSetWidth(24),
		progressbar.OptionShowCount(),
		progressbar.OptionThrottle(100*time.Millisecond),
		progressbar.OptionSetRenderBlankState(true),
		progressbar.OptionClearOnFinish(),
	)}
}

// Add counts steps as done.
func (b *Bar) Add(steps int) {
	if b.drawn != nil {
		_ = b.drawn.Add(steps)
	}
}

// Close wipes the bar from the screen. It may be called more than once.
func (b *Bar) Close() {
	if b.drawn != nil {
		_ = b.drawn.Finish()
	}
}
