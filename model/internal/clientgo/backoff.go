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

// backoff stands for the reflector's wait.ExponentialBackoffManager.
type backoff struct {
	clock sim.Clock
	step  time.Duration
	last  time.Time
}

// next is the range of the next wait: the step, jittered up to double.
func (b *backoff) next() sim.Latency {
	if b.step == 0 || b.clock.Since(b.last) > backoffReset {
		b.step = backoffFirst
	}
	wait := b.step
	b.step, b.last = min(2*b.step, backoffLimit), b.clock.Now()
	return sim.Latency{Site: timing.Jitter, Min: wait, Max: 2 * wait}
}
