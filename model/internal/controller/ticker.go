package controller

import (
	"time"

	"example.com/simrun/model/internal/timing"
	"example.com/simrun/sim"
)

// Ticker is a periodic pass that costs nothing while it could find no work: it keeps
// its phase, but runs only when it is armed.
type Ticker struct {
	thread sim.Thread
	period time.Duration
	// first is the time of the first tick, and last that of the latest one that ran.
	first, last time.Duration
	due         time.Duration // of timer
	timer       sim.Timer
	tick        func()
}

// Start begins the ticks: now, or for a settled controller at a phase drawn by chance.
func (t *Ticker) Start(thread sim.Thread, period time.Duration, settled bool, pass func()) {
	*t = Ticker{thread: thread, period: period, first: thread.Kernel().Elapsed(), last: -1}
	if settled {
		t.first += thread.Draw(timing.Phase(timing.Fixed(period)))
	}
	t.tick = func() {
		t.last = t.due
		pass()
	}
}

// Arm has the pass run at the next tick. It does nothing before Start.
func (t *Ticker) Arm() { t.ArmAt(0) }

// ArmAt has the pass run at the first tick that is not before a time. Of several such
// times, only the earliest counts.
func (t *Ticker) ArmAt(at time.Duration) {
	if t.tick == nil || at == sim.Never {
		return
	}
	at = max(at, t.thread.Kernel().Elapsed(), t.first, t.last+1)
	due := t.first + (at-t.first+t.period-1)/t.period*t.period
	if t.timer.Pending() && t.due <= due {
		return
	}
	t.timer.Stop()
	t.due, t.timer = due, t.thread.At(due, t.tick)
}

// Armed reports whether a pass is to come.
func (t *Ticker) Armed() bool { return t.timer.Pending() }
