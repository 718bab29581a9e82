package console

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/benbjohnson/clock"
)

// watch gives what a bar has drawn after some time, and once it is stopped.
func watch(t *testing.T, p *Progress, elapsed time.Duration) (drawn, after string) {
	synctest.Test(t, func(*testing.T) {
		var screen strings.Builder
		clk := clock.NewMock()
		p.show(Console{Err: &screen}, clk)
		for range elapsed / redraw {
			clk.Add(redraw)
			synctest.Wait()
		}
		drawn = screen.String()
		p.Stop()
		after = strings.TrimPrefix(screen.String(), drawn)
	})
	return drawn, after
}

func TestProgress(t *testing.T) {
	for name, c := range map[string]struct {
		bar  *Progress
		want []string
	}{
		"by count":        {&Progress{total: 8, done: 2, label: "2 runs"}, []string{" 25% ", "2 runs, 2s"}},
		"by time":         {&Progress{limit: 4 * time.Second}, []string{" 50% "}},
		"the nearer end":  {&Progress{total: 8, done: 6, limit: 4 * time.Second}, []string{" 75% "}},
		"past the end":    {&Progress{total: 8, done: 9}, []string{" 99% ", "2s"}},
		"with no measure": {&Progress{label: "shrinking"}, []string{"shrinking, 2s"}},
	} {
		drawn, after := watch(t, c.bar, 2*time.Second)
		frames := strings.Split(strings.Trim(drawn, "\r"), "\r")
		for _, want := range c.want {
			if last := frames[len(frames)-1]; !strings.Contains(last, want) || after != "\r\x1b[2K" {
				t.Errorf("%s: drew %q and then %q, want %q and its erasure", name, last, after, want)
			}
		}
	}
}

func TestQuickWorkShowsNoBar(t *testing.T) {
	if drawn, after := watch(t, &Progress{total: 8}, patience-redraw); drawn+after != "" {
		t.Errorf("drew %q", drawn+after)
	}
}
