package podsync

import (
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/sim"
)

// ticker is a time.Ticker whose ticks are asked for one at a time. It keeps its phase meanwhile.
type ticker struct {
	period time.Duration
	// origin is the time of some tick, or api.LongAgo while the phase is unknown.
	origin time.Duration
	timer  sim.Timer
}

// await has fn run at the next tick, unless that has been asked for already.
func (t *ticker) await(thread sim.Thread, fn func()) {
	if t.timer.Pending() {
		return
	}
	k := thread.Kernel()
	if t.origin != api.LongAgo {
		t.timer = thread.At(k.Elapsed()+t.period-(k.Elapsed()-t.origin)%t.period, fn)
		return
	}
	t.timer = thread.After(timing.Phase(timing.Fixed(t.period)), func() {
		t.origin = k.Elapsed()
		fn()
	})
}
