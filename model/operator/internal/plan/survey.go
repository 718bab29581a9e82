// Package plan aims faults at users' operators, from a record of what they did.
package plan

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"example.com/simrun/model/internal/fault"
	"example.com/simrun/model/internal/search"
	"example.com/simrun/model/internal/search/generate"
	"example.com/simrun/model/operator/internal/audit"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// aftermath is how long a scenario goes on after the last step that a trial adds.
const aftermath = 10 * time.Second

// Survey is what the operators did in one run of a scenario.
type Survey struct {
	scenario *spec.Scenario
	trace    *sim.Trace
	history  *audit.History
	// duration is the least that a trial has.
	duration time.Duration

	generate.Observed
	// feeds has those of every process by their full names, in order of appearance.
	feeds []spec.Pattern
}

// NewSurvey reads the trace of a run with the scenario's own seed, and its history.
func NewSurvey(scenario *spec.Scenario, trace *sim.Trace, history *audit.History) *Survey {
	s := &Survey{scenario: scenario, trace: trace, history: history, duration: scenario.Duration}
	for _, p := range history.Processes() {
		s.Processes = append(s.Processes, generate.Process{Name: p.Name()})
	}
	for _, lane := range trace.Lanes {
		i := slices.IndexFunc(s.Processes, func(p generate.Process) bool { return p.Name == lane.Parent })
		if lane.Role == sim.Input && i >= 0 {
			s.Processes[i].Feeds = append(s.Processes[i].Feeds, strings.TrimPrefix(lane.Name, lane.Parent+"/"))
			s.feeds = append(s.feeds, spec.Pattern(lane.Name))
		}
	}
	s.readWrites()
	s.readSteps()
	return s
}

// after is the moment of an event, put so that it holds for other seeds if it can.
func (s *Survey) after(id sim.EventID) generate.Moment {
	e := s.trace.Event(id)
	t := &spec.Trigger{Event: spec.Event(e.Kind), Actor: spec.Pattern(e.Actor), Object: spec.Pattern(s.history.Mask(e.Object))}
	if t.Event == spec.OperatorReconcile || !strings.Contains(e.Object, "/") {
		t.Object = ""
	}
	for _, other := range s.trace.Events[:id] {
		kind := spec.Event(other.Kind)
		scaled := t.Event == spec.APIUpdated && (kind == spec.APIScaledUp || kind == spec.APIScaledDown)
		if (kind == t.Event || scaled) && other.Actor == e.Actor && (t.Object == "" || t.Object.Match(other.Object)) {
			t.Nth++
		}
	}
	return generate.Moment{When: t}
}

func (s *Survey) readSteps() {
	s.declare(0, s.scenario.Objects...)
	for _, step := range s.scenario.Steps {
		switch a := step.Action.(type) {
		case spec.Create:
			s.declare(step.At, a.Object)
		case spec.Apply:
			s.declare(step.At, a.Objects...)
		case spec.Set, spec.Delete, spec.Rollback:
		default:
			continue
		}
		if m := (generate.Moment{At: step.At, When: step.When}); !slices.Contains(s.Actions, m) {
			s.Actions = append(s.Actions, m)
		}
	}
}

func (s *Survey) declare(at time.Duration, objects ...spec.Object) {
	for _, object := range objects {
		known := slices.ContainsFunc(s.Subjects, func(other generate.Subject) bool { return other.Object.Ref() == object.Ref() })
		if !known && s.history.Reconciles(object.Ref()) {
			s.Subjects = append(s.Subjects, generate.Subject{Object: object, Since: at})
		}
	}
}

// trial adds steps to the scenario, each ahead of any that has the same time. It
// leaves out expectations, which a fault would fail only by making them late.
func (s *Survey) trial(seed uint64, added ...spec.Step) search.Trial {
	scenario := *s.scenario
	scenario.Duration = s.duration
	scenario.Steps = slices.DeleteFunc(slices.Concat(added, scenario.Steps), func(step spec.Step) bool { return step.Action.Verb() == spec.VerbExpect })
	slices.SortStableFunc(scenario.Steps, func(a, b spec.Step) int { return cmp.Compare(a.At, b.At) })
	for _, step := range added {
		if end := fault.End(step); end >= scenario.Duration {
			scenario.Duration = end + aftermath
		}
	}
	return search.Trial{Scenario: &scenario, Seed: seed}
}
