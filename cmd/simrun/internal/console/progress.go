package console

import (
	"fmt"
	"sync"
	"time"

	"github.com/benbjohnson/clock"
	"github.com/schollz/progressbar/v3"
)

const (
	// Work that is over within patience shows no bar.
	patience = 300 * time.Millisecond
	redraw   = 100 * time.Millisecond
	barWidth = 20
)

// Progress is a bar on standard error. Unless that is a terminal, it shows nothing.
type Progress struct {
	mu    sync.Mutex
	done  int
	label string

	stop func()
}

// Progress starts a bar for total units of work, or a spinner if total is zero.
func (c Console) Progress(label string, total int) *Progress {
	if !isTerminal(c.Err) {
		return &Progress{stop: func() {}}
	}
	return c.progress(clock.New(), label, total)
}

func (c Console) progress(clk clock.Clock, label string, total int) *Progress {
	if total == 0 {
		total = -1
	}
	bar := progressbar.NewOptions(total,
		progressbar.OptionSetWriter(c.Err), progressbar.OptionSetWidth(barWidth), progressbar.OptionUseANSICodes(true),
		progressbar.OptionSetPredictTime(total > 0), progressbar.OptionSetSpinnerChangeInterval(0),
		progressbar.OptionShowDescriptionAtLineEnd(), progressbar.OptionSetTheme(progressbar.ThemeASCII))
	quit, gone := make(chan struct{}), make(chan struct{})
	p := &Progress{label: label, stop: sync.OnceFunc(func() { close(quit); <-gone })}
	timer := clk.Timer(patience)
	go func() {
		defer close(gone)
		defer timer.Stop()
		for erase := ""; ; erase = "\r\x1b[2K" {
			select {
			case <-quit:
				fmt.Fprint(c.Err, erase)
				return
			case <-timer.C:
				timer.Reset(redraw)
				p.draw(bar)
			}
		}
	}()
	return p
}

func (p *Progress) draw(bar *progressbar.ProgressBar) {
	p.mu.Lock()
	done, label := p.done, p.label
	p.mu.Unlock()
	if total := bar.GetMax(); total > 0 {
		done = min(done, total-1) // a full bar is never drawn again
	}
	_ = bar.Set(done) // a bar that cannot be drawn is no reason to stop
	bar.Describe(label)
}

// Set records how much is done. Any goroutine may call it.
func (p *Progress) Set(done int, label string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.done, p.label = done, label
}

// Stop removes the bar.
func (p *Progress) Stop() { p.stop() }
