package kubelet

import (
	"slices"
	"testing"
	"time"

	"github.com/benbjohnson/clock"

	"example.com/simrun/model/internal/node/cri"
)

// The first restart is immediate, the rest wait twice as long each time, and ten
// good minutes wipe the slate.
func TestCrashBackoff(t *testing.T) {
	mock := clock.NewMock()
	var backoff crashBackoff
	var exits cri.Exits
	var waits []time.Duration
	for _, uptime := range []time.Duration{1, 1, 1, 1, 1, 1, 1, 1, 601, 1} {
		mock.Add(uptime * time.Second)
		exits = cri.Exits{Count: exits.Count + 1, Last: mock.Now()}
		wait := backoff.remaining(mock, exits)
		if mock.Add(wait); backoff.remaining(mock, exits) != 0 {
			t.Fatalf("still waiting after %v", wait)
		}
		waits = append(waits, wait/time.Second)
	}
	if want := []time.Duration{0, 10, 20, 40, 80, 160, 300, 300, 0, 10}; !slices.Equal(waits, want) {
		t.Errorf("waited %d seconds, want %d", waits, want)
	}
}
