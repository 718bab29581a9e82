package cluster

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/simrun/model/internal/fault"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// player fires the scenario's steps.
type player struct {
	steps []step
	// agenda is the steps in order of time. One with a trigger is armed at its time.
	agenda []*step
	armed  triggers
	// over is set at the scenario's duration, after which only what follows a drain fires.
	over bool
}

// step is a step of the scenario, with what came of it.
type step struct {
	*spec.Step
	number int
	fired  bool
	// cut is set if it is a fault or an always that fired too late to last its span.
	cut   bool
	event sim.EventID
	// injection is nil unless the step is a fault that has fired.
	injection *fault.Injection
	// trouble says why an action could not be carried out, and failure why its command gave up later.
	trouble, failure error
}

func (c *cluster) armSteps() {
	c.steps, c.agenda = make([]step, len(c.scenario.Steps)), make([]*step, len(c.scenario.Steps))
	for i := range c.steps {
		c.steps[i] = step{Step: &c.scenario.Steps[i], number: i + 1}
		c.agenda[i] = &c.steps[i]
		if f, ok := fault.Of(c.steps[i].Action).(fault.Lagging); ok {
			c.store.KeepHistory(f.Lag())
		}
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
	c.armed.add(s)
	c.kernel.Observe(c.observe)
}

func (c *cluster) observe(e sim.Event) {
	if c.Observe != nil {
		c.Observe(e)
	}
	for _, due := range c.armed.take(e) {
		s := due.step
		if c.armed.waiting == 0 {
			c.kernel.Observe(c.Observe)
		}
		if c.over && !s.followsDrain() {
			continue
		}
		if s.followsDrain() {
			c.awaitedUntil = max(c.awaitedUntil, e.At+s.When.After)
		}
		if fire := func() { c.fire(s) }; s.When.After == 0 {
			c.kernel.Next(fire)
		} else {
			c.director.At(e.At+s.When.After, fire)
		}
	}
}

func (c *cluster) fire(s *step) {
	if c.over && !s.followsDrain() {
		return
	}
	c.judge.Step()
	if c.controllersIdle() {
		c.judge.Rest()
	}
	verb, told := s.Action.Verb(), narrate(s.Action)
	s.fired, s.event = true, sim.Emit(c.director, sim.Kind(verb.Event()), told.Subject(), told)
	switch what := told.(type) {
	case fault.Fault:
		c.disturbHearts(s.Action)
		s.injection = c.faults.Inject(verb, what, s.event)
		lasting, ok := what.(fault.Lasting)
		s.cut = ok && lasting.Span() > c.scenario.Duration-c.kernel.Elapsed()
	case action:
		s.trouble = what.do(c, s)
	}
}

func (c *cluster) warnings() []string {
	const shown = 5
	warnings := slices.Clone(c.crowded[:min(len(c.crowded), shown)])
	if more := len(c.crowded) - shown; more > 0 {
		warnings = append(warnings, fmt.Sprintf("and so do %d more", more))
	}
	for i := range c.steps {
		s := &c.steps[i]
		remark := s.remark()
		if awaited := c.unfinished(s); awaited != "" {
			remark = "never finished: " + awaited
		}
		if remark != "" {
			warnings = append(warnings, s.cite()+" "+remark)
		}
		if s.cut {
			warnings = append(warnings, s.cutShort())
		}
	}
	return warnings
}

func (s *step) cutShort() string { return s.cite() + " was cut short by the scenario's duration" }

// cite names the step for its author.
func (s *step) cite() string {
	where := fmt.Sprintf("line %d", s.Line)
	if s.Line == 0 {
		where = fmt.Sprintf("step %d", s.number)
	}
	return fmt.Sprintf("%s: %s %s", where, s.Action.Verb(), narrate(s.Action).Subject())
}

// remark is what a warning should say of the step, or "".
func (s *step) remark() string {
	switch {
	case !s.fired:
		return "never fired"
	case s.trouble != nil:
		return "did nothing: " + s.trouble.Error()
	case s.failure != nil:
		return "gave up: " + s.failure.Error()
	case s.injection == nil:
		return ""
	case !s.injection.Touched():
		return "touched nothing"
	}
	return fault.Of(s.Action).Traits().Warning
}
