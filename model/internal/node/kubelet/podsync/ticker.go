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
	// keptAt is when a pause ended that left a second tick in the channel, if kept is set.
	kept   bool
	keptAt time.Duration
}

// cameSince reports whether there has been a tick since a time, of a ticker with no drift.
func (t *ticker) cameSince(thread sim.Thread, since time.Duration) bool {
	now := thread.Kernel().Elapsed()
	if t.origin == api.LongAgo {
		t.origin = now - thread.Draw(timing.Phase(timing.Fixed(t.period)))
	}
	return now-(now-t.origin)%t.period > since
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
	if t.kept && k.Elapsed()-t.keptAt < t.period {
		wait = timing.Fixed(0)
	}
	t.kept = false
	latest := k.Elapsed() + wait.Max
	t.timer = thread.After(wait, func() {
		// A goroutine that is held up, while its timers run on, is handed one tick and finds another waiting.
		if t.drift == 0 && k.Elapsed()-latest >= t.period {
			t.kept, t.keptAt = thread.Pick(timing.MapOrder, 2) == 1, k.Elapsed()
		}
		if t.origin == api.LongAgo || t.drift > 0 {
			t.origin = k.Elapsed()
		}
		fn()
	})
}
