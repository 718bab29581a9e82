package page

import (
	"testing"
	"time"
)

func TestUnmatched(t *testing.T) {
	type times = []time.Duration
	for name, c := range map[string]struct {
		a, b    times
		side, n int
		later   time.Duration
	}{
		"jitter":             {times{10, 20}, times{12, 19}, 0, -1, 0},
		"extra at the start": {times{45}, times{23, 45}, 1, 0, 0},
		"extra between":      {times{10, 20, 30}, times{11, 29}, 0, 1, 0},
		"extra at the end":   {times{10, 20}, times{10}, 0, 1, 0},
		"only in one":        {nil, times{7}, 1, 0, 0},
		"put off":            {times{10, 50}, times{10, 20}, 1, 1, 50},
	} {
		if side, n, later := unmatched([2]times{c.a, c.b}, 5); side != c.side || n != c.n || later != c.later {
			t.Errorf("%s: got %d, %d, %d", name, side, n, later)
		}
	}
}
