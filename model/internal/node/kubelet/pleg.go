package kubelet

import (
	"time"

	"example.com/simrun/model/internal/timing"
	"example.com/simrun/sim"
)

const (
	relistPeriod = time.Second
	plegBuffer   = 1000
)

// pleg stands for GenericPLEG. It relists only when a container has died, since
// no other event would give a worker anything to do.
type pleg struct {
	events *sim.Chan[*pod]
	// phase is a time at which it relisted, or negative while that is unknown.
	phase time.Duration
	dead  []*pod // for the next relist to find
}

func (l *housekeepingLoop) startPLEG(settled bool) {
	l.pleg.phase = l.thread.Kernel().Elapsed()
	if settled {
		l.pleg.phase = -1
	}
	l.pleg.events = sim.Receive(l.inputs, plegBuffer, func(p *pod) {
		l.sync(p)
		l.inputs.Wait()
	})
}

func (g *pleg) idle() bool { return len(g.dead) == 0 && g.events.Len() == 0 }

func (l *housekeepingLoop) died(p *pod) {
	if p == nil {
		return
	}
	l.pleg.dead = append(l.pleg.dead, p)
	if len(l.pleg.dead) > 1 {
		return
	}
	wait := timing.Phase(timing.Fixed(relistPeriod))
	if l.pleg.phase >= 0 {
		wait = timing.Fixed(relistPeriod - (l.thread.Kernel().Elapsed()-l.pleg.phase)%relistPeriod)
	}
	l.thread.After(wait, func() {
		l.pleg.phase = l.thread.Kernel().Elapsed()
		l.thread.After(l.Config.Runtime, l.relisted)
	})
}

func (l *housekeepingLoop) relisted() {
	for _, p := range l.pleg.dead {
		if l.pleg.events.Len() < plegBuffer { // a full channel drops the event
			l.pleg.events.Send(l.thread, p, nil)
		}
	}
	l.pleg.dead = l.pleg.dead[:0]
}
