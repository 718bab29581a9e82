package podsync

import (
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/sim"
)

// ticker is a periodic task whose ticks are asked for one at a time. It keeps its phase meanwhile.
type ticker struct {
	period time.Duration
	// origin is the time of some tick, or api.LongAgo while the phase is unknown.
	origin time.Duration
	// drift is the most that each tick puts off the next, as the work of a wait.Until does.
	drift time.Duration
	timer sim.Timer
}

// await has fn run at the next tick, unless that has been asked for already.
func (t *ticker) await(thread sim.Thread, fn func()) {
	if t.timer.Pending() {
		return
	}
	k := thread.Kernel()
	wait := timing.Phase(timing.Fixed(t.period))
	if t.origin != api.LongAgo {
		since := k.Elapsed() - t.origin
		late := thread.Draw(sim.Latency{Site: timing.Jitter, Max: min(max(since/t.period, 1)*t.drift, t.period)})
		wait = timing.Fixed(t.period - (since-late)%t.period)
	}
	t.timer = thread.After(wait, func() {
		if t.origin == api.LongAgo || t.drift > 0 {
			t.origin = k.Elapsed()
		}
		fn()
	})
}
