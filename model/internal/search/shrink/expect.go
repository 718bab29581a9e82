package shrink

import (
	"slices"

	"example.com/simrun/model/internal/fault"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// Dropping what an expect step depends on, or giving that less time, fails it trivially.
// Three things guard against that: the steps on the expected object are pinned, they and
// the expect steps keep their times and triggers, and whatever made the original pass
// must make each candidate pass.

// control is a way of running a scenario under which its expectations hold.
type control struct {
	settings  spec.Settings
	faultless bool
}

func (s *shrinker) findControls() {
	if s.Reason.Invariant != spec.Expectation {
		return
	}
	for _, c := range []control{{s.settings, true}, {spec.Modern.Settings(), false}} {
		if s.passes(s.best, c) {
			s.controls = append(s.controls, c)
		}
	}
}

func (s *shrinker) passes(scenario *spec.Scenario, c control) bool {
	run := *scenario
	if c.faultless {
		run.Steps = slices.DeleteFunc(slices.Clone(run.Steps), fault.In)
	}
	return !s.try(&run, c.settings, sim.Seed(s.Seed)).Breaks(spec.Expectation)
}

func (s *shrinker) controlsPass(candidate *spec.Scenario) bool {
	return !slices.ContainsFunc(s.controls, func(c control) bool { return !s.passes(candidate, c) })
}

// pinned reports whether a step must stay as it is.
func (s *shrinker) pinned(step spec.Step) bool {
	if s.Reason.Invariant != spec.Expectation || isQuestion(step) {
		return false
	}
	return slices.ContainsFunc(s.best.Steps, func(other spec.Step) bool {
		object, asked := askedOf(other)
		return asked && touches(step.Action, object)
	})
}

// askedOf is the object of an expect or an always step.
func askedOf(step spec.Step) (object spec.Ref, asked bool) {
	switch a := step.Action.(type) {
	case spec.Expect:
		return a.Object, true
	case spec.Always:
		return a.Object, true
	}
	return spec.Ref{}, false
}

func isQuestion(step spec.Step) bool {
	_, asked := askedOf(step)
	return asked
}

// asks reports whether a step is part of the user's question, so that it must keep its time.
func (s *shrinker) asks(step spec.Step) bool {
	return s.pinned(step) || (s.Reason.Invariant == spec.Expectation && isQuestion(step))
}

// unguarded reports whether nothing would tell a trivial failure from the real one.
func (s *shrinker) unguarded() bool {
	return s.Reason.Invariant == spec.Expectation && len(s.controls) == 0
}

func touches(action spec.Action, ref spec.Ref) bool {
	switch a := action.(type) {
	case spec.Create:
		return a.Object.Ref() == ref
	case spec.Set:
		return a.Target.Ref == ref
	case spec.Delete:
		return a.Target.Ref == ref
	case spec.Evict:
		return a.Pods.Ref == ref
	case spec.Rollback:
		return a.Deployment == ref
	case spec.Apply:
		return slices.ContainsFunc(a.Objects, func(o spec.Object) bool { return o.Ref() == ref })
	}
	f := fault.Of(action)
	return f != nil && f.Traits().Object == ref
}
