package kubelet

import (
	"time"

	"example.com/simrun/model/internal/node/cri"
	"example.com/simrun/sim"
)

const (
	crashDelayFirst = 10 * time.Second
	crashDelayLimit = 300 * time.Second
	crashDelayReset = 600 * time.Second
)

// crashBackoff stands for doBackOff and its flowcontrol.Backoff entry. The first
// restart is immediate.
type crashBackoff struct {
	delay     time.Duration
	restarted time.Time
	handled   int32 // the exits that have had their restart
}

// remaining is how much longer a restart must wait. If it need not, the restart
// counts as made.
func (b *crashBackoff) remaining(clock sim.Clock, exits cri.Exits) time.Duration {
	if exits.Count == b.handled {
		return 0
	}
	if exits.Last.Sub(b.restarted) > crashDelayReset {
		b.delay = 0
	}
	if wait := clock.Until(exits.Last.Add(b.delay)); wait > 0 {
		return wait
	}
	b.delay = min(max(2*b.delay, crashDelayFirst), crashDelayLimit)
	b.restarted, b.handled = clock.Now(), exits.Count
	return 0
}
