package podsync

import (
	"time"

	"example.com/simrun/model/internal/timing"
	"example.com/simrun/sim"
)

// deadline is when activeDeadlineSeconds runs out, or sim.Never. A pod of the start counts from 0s.
func (p *pod) deadline() time.Duration {
	d, status := p.spec.Template.Details, p.lastStatus()
	switch {
	case d == nil || d.ActiveDeadline == 0 || !status.Acknowledged:
		return sim.Never
	case status.StartTime < 0:
		return d.ActiveDeadline
	}
	return p.loop.wholeSecond(status.StartTime) + d.ActiveDeadline
}

// awaitDeadline stands for activeDeadlineHandler.ShouldSync, which each sync tick asks.
func (p *pod) awaitDeadline() {
	if at := p.deadline(); at != sim.Never {
		p.enqueue(timing.Fixed(at - p.loop.now()))
	}
}

// enqueueBeforeDeadline is enqueue for a pod whose deadline may come first.
func (p *pod) enqueueBeforeDeadline(wait sim.Latency) {
	if at := p.deadline(); at != sim.Never {
		wait = timing.Fixed(min(p.loop.Thread.Draw(wait), at-p.loop.now()))
	}
	p.enqueue(wait)
}
