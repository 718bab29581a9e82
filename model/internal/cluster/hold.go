package cluster

import (
	"slices"
	"time"

	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// faults is the faults that are in force.
type faults struct {
	holds map[holdKey]*hold
	// lasting has every fault that may yet apply to a feed that is made later.
	lasting []*lasting
	// heal withdraws the faults that count their victims.
	heal []func()
}

// lasting is a step's fault, with the time at which it ends.
type lasting struct {
	step  *step
	until time.Duration
	holds []*hold
}

type holdKey struct {
	verb   spec.Verb
	target string
}

// hold is one kind of fault on one target. Overlapping faults share a hold, which
// lasts until the later one ends.
type hold struct {
	key   holdKey
	until time.Duration
	steps []*step
	// release ends it, and reports whether it made any difference.
	release func() bool
}

// begin records a fault that lasts for a time, and arranges its end.
func (c *cluster) begin(s *step, span time.Duration) *lasting {
	l := &lasting{step: s, until: c.kernel.Elapsed() + min(span, c.scenario.Duration-c.kernel.Elapsed())}
	c.faults.lasting = append(c.faults.lasting, l)
	c.director.At(l.until, func() { c.end(l) })
	return l
}

// hold puts a target under a fault. lane is where timelines shade it.
func (c *cluster) hold(l *lasting, target, lane string, release func() bool) {
	key := holdKey{l.step.Action.Verb(), target}
	h := c.faults.holds[key]
	if h == nil {
		if c.faults.holds == nil {
			c.faults.holds = map[holdKey]*hold{}
		}
		h = &hold{key: key}
		c.faults.holds[key] = h
	}
	h.until, h.steps, h.release, l.holds = max(h.until, l.until), append(h.steps, l.step), release, append(l.holds, h)
	if c.Trace != nil {
		c.Trace.Windows = append(c.Trace.Windows, sim.Window{
			From: c.kernel.Elapsed(), To: l.until, Lane: lane, Label: string(key.verb), Event: l.step.event,
		})
	}
}

func (c *cluster) end(l *lasting) {
	i := slices.Index(c.faults.lasting, l)
	if i < 0 {
		return
	}
	c.faults.lasting = slices.Delete(c.faults.lasting, i, i+1)
	c.kernel.Because(l.step.event)
	ended := sim.Emit(c.director, sim.Kind(spec.FaultEnded), subjectOf(l.step.Action), endNote{l.step.Action})
	for _, h := range l.holds {
		if h.until > l.until || c.faults.holds[h.key] != h {
			continue
		}
		delete(c.faults.holds, h.key)
		c.kernel.Because(ended)
		if h.release() {
			for _, s := range h.steps {
				s.touched = true
			}
		}
	}
}

// endFaults ends every fault and disarms every trigger.
func (c *cluster) endFaults() {
	c.over, c.armed = true, nil
	for len(c.faults.lasting) > 0 {
		c.end(c.faults.lasting[0])
	}
	for _, heal := range c.faults.heal {
		heal()
	}
}

type endNote struct{ action spec.Action }

func (n endNote) String() string {
	return "ends the " + string(n.action.Verb()) + " of " + subjectOf(n.action)
}
