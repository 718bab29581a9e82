package clientgo

import (
	"time"

	"example.com/simrun/model/internal/timing"
	"example.com/simrun/sim"
)

const (
	backoffFirst = 800 * time.Millisecond
	backoffLimit = 30 * time.Second
	backoffReset = 2 * time.Minute
)

// backoff stands for the reflector's Backoff.DelayWithReset. It starts afresh every
// two minutes, however many failures those held.
type backoff struct {
	clock sim.Clock
	step  time.Duration
	// since is when it last started afresh. It is zero until that has been settled.
	since time.Time
}

// next is the range of the next wait: the step, jittered up to double.
func (b *backoff) next() sim.Latency {
	if b.clock.Since(b.since) > backoffReset {
		b.step, b.since = 0, b.clock.Now()
	}
	wait := max(b.step, backoffFirst)
	b.step = min(2*wait, backoffLimit)
	return sim.Latency{Site: timing.Jitter, Min: wait, Max: 2 * wait}
}
