package audit

import (
	"slices"
	"strings"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/host/ctrlruntime"
	"example.com/simrun/model/internal/invariant"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// minLull is the least time without a change that counts as a lull.
const minLull = 2 * time.Second

// moment is the objects in the store at some time.
type moment []api.Object

// lull is a time in which nothing changed.
type lull struct {
	from, to time.Duration
	objects  moment
}

func (l lull) span() time.Duration { return l.to - l.from }

// before is the moment before the change that has just been made.
func (h *History) before(change *api.Change) moment {
	objects := slices.DeleteFunc(slices.Collect(h.objects), func(o api.Object) bool { return o.Metadata().Key == change.Key })
	if change.Old != nil {
		objects = append(objects, change.Old)
	}
	return objects
}

func (h *History) end() state { return h.stateOf(slices.Collect(h.objects)) }

// noteLull records the lull that a change ends, if there was one. Heartbeats end none.
func (h *History) noteLull(change *api.Change) {
	if change.Key.Kind == api.KindLease || change.Key.Kind == spec.KindNode {
		return
	}
	if change.At-h.changedAt >= minLull {
		h.lulls = append(h.lulls, lull{h.changedAt, change.At, h.before(change)})
	}
	h.changedAt = change.At
}

// lastLull is the longest near the end of a run whose operators were still writing when
// it ran out of time to settle.
func (h *History) lastLull(duration, settle time.Duration) (last lull, found bool) {
	end := h.Kernel.Elapsed()
	if !h.busyAtEnd || len(h.Writes) == 0 || end-duration < settle || h.Writes[len(h.Writes)-1].At < end-settle/2 {
		return last, false
	}
	for _, l := range h.lulls {
		if l.to > end-settle/2 && l.to-l.span()/4 > duration && l.span() >= last.span()*9/10 {
			last, found = l, true
		}
	}
	return last, found
}

// cycle is the lulls of a run from the time at which it has been in every state that it
// will ever be in.
type cycle []phase

type phase struct {
	from, to time.Duration
	state    state
}

func (h *History) cycle() (c cycle) {
	seen := map[string]bool{}
	for _, l := range h.lulls {
		s := h.stateOf(l.objects)
		if text := s.String(); seen[text] {
			c = append(c, phase{l.from, l.to, s})
		} else {
			seen[text], c = true, nil
		}
	}
	return c
}

// rejoinSpan is how long a run must keep step with its reference to have rejoined it.
const rejoinSpan = time.Minute

// rejoin is no check. It ends a run whose steps are over, and whose operators have since
// gone round the reference's cycle in step with it.
type rejoin struct {
	*audit
	// seen counts the lulls that have been looked at, and since is when those that match began.
	seen  int
	since time.Duration
}

func (c *rejoin) Attach(run *invariant.Run) {
	run.AtEnd(func(func(invariant.Finding) bool) {
		c.busyAtEnd = slices.ContainsFunc(c.processes, func(p *ctrlruntime.Process) bool { return !p.Idle() })
	})
	if c.Rejoin != nil && c.Reference != nil && len(c.Reference.cycle) > 0 {
		c.since = sim.Never
		c.onChange = append(c.onChange, func(_ api.Author, _ *api.Change, write *Write) { c.look(write) })
	}
}

func (c *rejoin) look(write *Write) {
	if c.seen == len(c.lulls) {
		return
	}
	c.seen = len(c.lulls)
	l := c.lulls[c.seen-1]
	matches := func(p phase) bool {
		return p.from < l.to && l.from < p.to && len(c.Reference.chance.compare(p.state, c.stateOf(l.objects))) == 0
	}
	if !slices.ContainsFunc(c.Reference.cycle, matches) || !c.Reference.comparable(c.History) || !c.stepsOver(l.from) {
		c.since = sim.Never
		return
	}
	c.since = min(c.since, l.from)
	if write != nil && l.from-c.since >= rejoinSpan {
		c.rejoined = true
		c.Bubble.Stop()
	}
}

// stepsOver reports whether every step had fired, and every fault had ended, by a time.
func (c *rejoin) stepsOver(by time.Duration) bool {
	fired := 0
	for _, e := range c.Kernel.Trace().Events {
		if isAction(e) || isFault(e) {
			if e.At+c.Rejoin.Longest > by {
				return false
			}
			fired++
		}
	}
	return fired == c.Rejoin.Steps
}

// Rejoined reports whether the run was stopped because it had rejoined its reference.
func (h *History) Rejoined() bool { return h.rejoined }

func isAction(e sim.Event) bool {
	kind := spec.Event(e.Kind)
	return strings.HasPrefix(string(kind), "action.") && kind != spec.VerbExpect.Event() && kind != spec.VerbAlways.Event()
}

func isFault(e sim.Event) bool {
	return strings.HasPrefix(string(e.Kind), "fault.") && spec.Event(e.Kind) != spec.FaultEnded
}
