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
	// full is the value of a full bar.
	full = 1000
)

// Progress is a bar on standard error. Unless that is a terminal, it shows nothing.
type Progress struct {
	total int
	limit time.Duration
	stop  func()

	mu    sync.Mutex
	done  int
	label string
}

// Progress starts a bar for work that ends after total units or after limit, whichever
// is given and comes first. With neither, it is a spinner.
func (c Console) Progress(label string, total int, limit time.Duration) *Progress {
	p := &Progress{label: label, total: total, limit: limit, stop: func() {}}
	if isScreen(c.Err) {
		p.show(c, clock.New())
	}
	return p
}

func (p *Progress) show(c Console, clk clock.Clock) {
	size := full
	if p.total == 0 && p.limit == 0 {
		size = -1
	}
	bar := progressbar.NewOptions(size,
		progressbar.OptionSetWriter(c.Err), progressbar.OptionSetWidth(barWidth), progressbar.OptionUseANSICodes(true),
		progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false), progressbar.OptionSetSpinnerChangeInterval(0),
		progressbar.OptionShowDescriptionAtLineEnd(), progressbar.OptionSetTheme(progressbar.ThemeASCII))
	quit, gone := make(chan struct{}), make(chan struct{})
	p.stop = sync.OnceFunc(func() { close(quit); <-gone })
	start, timer := clk.Now(), clk.Timer(patience)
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
				value, label := p.state(clk.Since(start))
				_ = bar.Set(value) // a bar that cannot be drawn is no reason to stop
				bar.Describe(label)
			}
		}
	}()
}

func (p *Progress) state(elapsed time.Duration) (value int, label string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	var share float64
	if p.total > 0 {
		share = float64(p.done) / float64(p.total)
	}
	if p.limit > 0 {
		share = max(share, float64(elapsed)/float64(p.limit))
	}
	// A full bar would never be drawn again.
	return min(int(share*full), full-1), fmt.Sprintf("%s, %s", p.label, elapsed.Truncate(time.Second))
}

// Set records how much is done. Any goroutine may call it.
func (p *Progress) Set(done int, label string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.done, p.label = done, label
}

// Stop removes the bar.
func (p *Progress) Stop() { p.stop() }
