package compare

import (
	"slices"
	"strings"
	"time"

	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// misled is a step whose trigger counted writes that the models lack, or their echoes.
type misled struct {
	step  int
	fired time.Duration
	// extra counts those, and byExtra is set if the last event of all was one.
	extra   int
	byExtra bool
}

func misledTriggers(e *evidence) (all []misled) {
	extra := extraWrites(e)
	for i, step := range e.scenario.Steps {
		t := step.When
		if t == nil {
			continue
		}
		left, m := max(t.Nth, 1), misled{step: i}
		for _, event := range e.events {
			if event.At < step.At || !is(event, t.Event) || !names(t.Actor, event.Actor) || !names(t.Object, event.Object) {
				continue
			}
			left, m.fired, m.byExtra = left-1, event.At+t.After, extra[event.ID]
			if m.byExtra {
				m.extra++
			}
			if left == 0 && m.extra > 0 {
				all = append(all, m)
			}
		}
	}
	return all
}

func names(pattern spec.Pattern, name string) bool {
	return pattern == "" || pattern == "*" || pattern.Match(name)
}

// extraWrites has the writes of kubelets that may change nothing which the models hold, and the updates that they come back as.
func extraWrites(e *evidence) map[sim.EventID]bool {
	extra := map[sim.EventID]bool{}
	for _, event := range e.events {
		switch {
		case !strings.HasPrefix(event.Actor, "kubelet/"):
		case is(event, spec.APIUpdated):
			extra[event.ID] = strings.HasPrefix(event.Object, "node/") || slices.Contains(e.pods.Unmodelled, event.At)
		case is(event, spec.SourceRead, spec.ConfigSent, spec.ConfigTaken):
			extra[event.ID] = extra[event.Cause]
		}
	}
	return extra
}

func firingAsTheRealTriggers(e *evidence) *spec.Scenario {
	s := e.copyOfScenario()
	for _, m := range misledTriggers(e) {
		s.Steps[m.step].At, s.Steps[m.step].When = m.fired, nil
	}
	return s
}

// discountingExtraWrites keeps a step on its event where the models have that too.
func discountingExtraWrites(e *evidence) *spec.Scenario {
	s := firingAsTheRealTriggers(e)
	for _, m := range misledTriggers(e) {
		if !m.byExtra {
			step := e.scenario.Steps[m.step]
			step.When = new(*step.When)
			step.When.Nth -= m.extra
			s.Steps[m.step] = step
		}
	}
	return s
}
