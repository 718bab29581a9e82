package cluster

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// player fires the scenario's steps.
type player struct {
	steps []step
	// agenda is the steps in order of time. One with a trigger is armed at its time.
	agenda []*step
	armed  []*step
	// over is set at the scenario's duration, after which nothing fires.
	over bool
}

// step is a step of the scenario, with what came of it.
type step struct {
	*spec.Step
	number  int
	matches int
	fired   bool
	event   sim.EventID
	touched bool
	// hits, unless nil, says at the end whether a fault met anything.
	hits []func() bool
	// trouble says why an action could not be carried out.
	trouble string
}

func (c *cluster) armSteps() {
	c.steps, c.agenda = make([]step, len(c.scenario.Steps)), make([]*step, len(c.scenario.Steps))
	for i := range c.steps {
		c.steps[i] = step{Step: &c.scenario.Steps[i], number: i + 1}
		c.agenda[i] = &c.steps[i]
	}
	slices.SortStableFunc(c.agenda, func(a, b *step) int { return cmp.Compare(a.At, b.At) })
	c.kernel.Observe(c.Observe)
	// A trigger with no time of its own is armed before anything happens.
	c.agenda = slices.DeleteFunc(c.agenda, func(s *step) bool {
		if s.When != nil && s.At == 0 {
			c.arm(s)
		}
		return s.When != nil && s.At == 0
	})
	c.awaitAgenda()
}

func (c *cluster) awaitAgenda() {
	if len(c.agenda) > 0 {
		c.director.At(c.agenda[0].At, c.advance)
	}
}

// advance takes the next step of the agenda. Another of the same time follows
// after any that this one triggers, and before anything else.
func (c *cluster) advance() {
	s := c.agenda[0]
	c.agenda = c.agenda[1:]
	c.kernel.Because(0)
	if s.When == nil {
		c.fire(s)
	} else {
		c.arm(s)
	}
	if len(c.agenda) > 0 && c.agenda[0].At == s.At {
		c.kernel.Next(c.advance)
	} else {
		c.awaitAgenda()
	}
}

// arm has events matched against a step's trigger, until it fires.
func (c *cluster) arm(s *step) {
	c.armed = append(c.armed, s)
	c.kernel.Observe(c.observe)
}

func (c *cluster) observe(e sim.Event) {
	if c.Observe != nil {
		c.Observe(e)
	}
	for i := 0; i < len(c.armed); i++ {
		s := c.armed[i]
		if !matches(s.When, e) {
			continue
		}
		if s.matches++; s.matches < s.When.Nth {
			continue
		}
		if c.armed = slices.Delete(c.armed, i, i+1); len(c.armed) == 0 {
			c.kernel.Observe(c.Observe)
		}
		i--
		if fire := func() { c.fire(s) }; s.When.After == 0 {
			c.kernel.Next(fire)
		} else {
			c.director.At(e.At+s.When.After, fire)
		}
	}
}

func matches(t *spec.Trigger, e sim.Event) bool {
	kind := spec.Event(e.Kind)
	if kind != t.Event && (t.Event != spec.APIUpdated || (kind != spec.APIScaledUp && kind != spec.APIScaledDown)) {
		return false
	}
	if t.Actor != "" && t.Actor != "*" && !t.Actor.Match(e.Actor) && (t.Actor != spec.ControllerManager || !isController(e.Actor)) {
		return false
	}
	return t.Object == "" || t.Object == "*" || t.Object.Match(e.Object)
}

func (c *cluster) fire(s *step) {
	if c.over {
		return
	}
	if c.controllersIdle() {
		c.judge.Lapse()
	}
	s.fired = true
	s.event = sim.Emit(c.director, sim.Kind(s.Action.Verb().Event()), subjectOf(s.Action), stepNote{s.Action})
	if slices.Contains(faultVerbs, s.Action.Verb()) {
		c.inject(s)
		return
	}
	s.touched = true
	if err := c.act(s); err != nil {
		s.trouble = err.Error()
	}
}

var faultVerbs = spec.Faults()

func (c *cluster) warnings() []string {
	const shown = 5
	warnings := slices.Clone(c.crowded[:min(len(c.crowded), shown)])
	if more := len(c.crowded) - shown; more > 0 {
		warnings = append(warnings, fmt.Sprintf("and so do %d more", more))
	}
	for _, s := range c.steps {
		remark := s.remark()
		if remark == "" {
			continue
		}
		where := fmt.Sprintf("line %d", s.Line)
		if s.Line == 0 {
			where = fmt.Sprintf("step %d", s.number)
		}
		warnings = append(warnings, fmt.Sprintf("%s: %s %s %s", where, s.Action.Verb(), subjectOf(s.Action), remark))
	}
	return warnings
}

// remark is what a warning should say of the step, or "".
func (s *step) remark() string {
	switch {
	case !s.fired:
		return "never fired"
	case s.trouble != "":
		return "did nothing: " + s.trouble
	case !s.touched && !slices.ContainsFunc(s.hits, func(hit func() bool) bool { return hit() }):
		return "touched nothing"
	case s.Action.Verb() == spec.VerbDrop:
		return "lost events silently, which a healthy API server never does"
	}
	return ""
}
