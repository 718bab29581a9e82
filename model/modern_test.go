package model_test

import (
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"example.com/simrun/model/internal/fault"
	"example.com/simrun/model/simtest"
	"example.com/simrun/scenarios/spec"
)

// These are the guarantees that docs/invariants.md states for modern, under
// exactly the faults and conditions that it gives.

// within drops the steps that would take a scenario outside a condition.
func within(scenarios *rapid.Generator[*spec.Scenario], condition func() func(spec.Step) bool) *rapid.Generator[*spec.Scenario] {
	return rapid.Map(scenarios, func(s *spec.Scenario) *spec.Scenario {
		allowed := condition()
		s.Steps = slices.DeleteFunc(s.Steps, func(step spec.Step) bool { return !allowed(step) })
		return s
	})
}

// briefFaults keeps any cache from lagging for as long as expectationsTimeout,
// with a minute to spare for the reflector's back-off.
func briefFaults() func(spec.Step) bool {
	left := 4 * time.Minute
	return func(step spec.Step) bool {
		span := fault.Span(step.Action)
		if span >= left {
			return false
		}
		left -= span
		return true
	}
}

// oneChange lets a Deployment be changed once.
func oneChange() func(spec.Step) bool {
	changes := 0
	return func(step spec.Step) bool {
		switch a := step.Action.(type) {
		case spec.Set:
			if a.Target.Ref.Kind == spec.KindDeployment {
				changes++
				return changes == 1
			}
		case spec.Rollback:
			return false
		case spec.Create:
			return a.Object.Ref().Kind != spec.KindDeployment
		}
		return true
	}
}

// steadyWorkloads lets a Deployment be scaled or rolled, but not both, and gives no
// workload a namesake.
func steadyWorkloads() func(spec.Step) bool {
	var scaled, rolled bool
	return func(step spec.Step) bool {
		if create, ok := step.Action.(spec.Create); ok {
			kind := create.Object.Ref().Kind
			return kind == spec.KindPod || kind == spec.KindService
		}
		set, ok := step.Action.(spec.Set)
		if !ok || set.Target.Ref.Kind != spec.KindDeployment {
			return true
		}
		if _, scales := set.Changes[0].(spec.SetReplicas); scales {
			scaled = !rolled
			return scaled
		}
		rolled = !scaled
		return rolled
	}
}

func modern(faults []string, checks ...spec.Invariant) *rapid.Generator[*spec.Scenario] {
	return simtest.Scenarios(simtest.Config{Faults: faults, Checks: checks})
}

func TestModernKillsNothingAndLosesNothing(t *testing.T) {
	simtest.Check(t, modern([]string{"default"}, spec.NoPrematureKill, spec.CachesConverge, spec.NoLeak))
}

func TestModernKeepsCount(t *testing.T) {
	faults := []string{"restart", "delay", "disconnect", "pause", "outage", "refuse", "crash"}
	simtest.Check(t, within(modern(faults, spec.NoExcessDelete, spec.NoSurplusPods), briefFaults))
}

func TestModernMakesProgress(t *testing.T) {
	faults := []string{"restart", "delay", "pause", "outage", "fail", "crash"}
	simtest.Check(t, within(modern(faults, spec.Converges, spec.NoStall), steadyWorkloads))
}

func TestModernKeepsOneRolloutInBounds(t *testing.T) {
	simtest.Check(t, within(modern([]string{"default"}, spec.RolloutBounds), oneChange))
}
