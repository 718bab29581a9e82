package operator

import (
	"context"
	"errors"
	"slices"
	"strings"

	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/internal/invariant"
	"example.com/simrun/model/internal/search"
	"example.com/simrun/model/internal/search/failure"
	"example.com/simrun/model/operator/internal/audit"
	"example.com/simrun/model/operator/internal/plan"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// result is what came of a trial, in this process or in a child.
type result struct {
	Symptoms []symptom
	// Story tells of the symptoms as they happened.
	Story   string
	Remarks []remark
	// Err, unless empty, ends the search.
	Err string
}

// remark is a way in which a run was less than a whole test, in the words of a summary.
type remark string

const (
	unsettled  remark = "did not settle, and had no verdict; raise the setting settle"
	misfired   remark = "never reached the moment for a step"
	uncompared remark = "could not be compared with a run with no fault"
	rejoined   remark = "stopped early, having rejoined the reference"
)

func (s *rig) remarksOn(r recording, trial plan.Trial) (remarks []remark) {
	unfired := func(warning string) bool { return strings.HasSuffix(warning, "never fired") }
	if trial.Family != "" && slices.ContainsFunc(r.Warnings(), unfired) {
		remarks = append(remarks, misfired)
	}
	if !r.history.Compared() && !slices.Contains(s.skip, audit.SameEndState) {
		remarks = append(remarks, uncompared)
	}
	if r.history.Rejoined() {
		remarks = append(remarks, rejoined)
	}
	return remarks
}

// order is a trial, as a child is told of it.
type order struct {
	Scenario []byte
	Variant  int
	Seed     uint64
	Family   plan.Family
	Deletes  bool
}

// fill makes the run of an order.
func (s *rig) fill(o order) result {
	scenario, err := spec.Parse("trial.yaml", o.Scenario, s.reader...)
	if err != nil {
		return result{Err: err.Error()}
	}
	return s.try(plan.Trial{Trial: search.Trial{Scenario: scenario, Seed: o.Seed}, Family: o.Family, Deletes: o.Deletes}, explored(scenario.Variants[o.Variant]))
}

// explored is a variant without the model's invariants, unless it picks some. Those judge
// Kubernetes, not the operator.
func explored(v spec.Variant) spec.Variant {
	if slices.Equal(v.Checks, spec.Invariants()) {
		v.Checks = nil
	}
	return v
}

func optionsOf(v spec.Variant, seed uint64) cluster.Options {
	return cluster.Options{Settings: v.Settings(), Checks: v.Checks, Chooser: sim.Seed(seed)}
}

// excusable reports whether a finding is no mistake if the actions that a trial adds bring it
// about with no fault. An operator may refuse a count, which the user's checks were not
// written for either, and may go on asking for an object that it needs.
func excusable(trial plan.Trial, f invariant.Finding) bool {
	if trial.Family == plan.ChangedCounts {
		return f.Invariant != audit.NoPanic
	}
	return trial.Deletes && f.Invariant == audit.GoesQuiet && strings.HasPrefix(f.Class, audit.KeepsFailing)
}

func (s *rig) try(trial plan.Trial, v spec.Variant) result {
	ctx := context.Background()
	r := s.judge(ctx, take{Scenario: trial.Scenario, options: optionsOf(v, trial.Seed), mayRejoin: len(v.Checks) == 0 && s.mayRejoin})
	switch {
	case errors.Is(r.Err, cluster.ErrSettle):
		return result{Remarks: []remark{unsettled}}
	case r.Err != nil:
		return result{Err: r.Err.Error()}
	}
	found := result{Remarks: s.remarksOn(r, trial)}
	for _, f := range r.Findings {
		if !excusable(trial, f) || !slices.Contains(s.reference(ctx, trial.Scenario, v.Settings()).broken, f.Invariant) {
			found.Symptoms = append(found.Symptoms, symptom{f.Invariant, f.Class, f.Message})
		}
	}
	if len(found.Symptoms) > 0 {
		once := *trial.Scenario
		once.Variants, once.Seed, once.Runs, once.Choices = []spec.Variant{v}, trial.Seed, 1, nil
		told, err := runOn(r, &once)
		if err != nil {
			return result{Err: err.Error()}
		}
		found.Story = failure.Tell(&once, told)
	}
	return found
}
