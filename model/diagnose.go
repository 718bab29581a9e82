package model

import (
	"context"
	"slices"

	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/internal/parallel"
	"example.com/simrun/scenarios/spec"
)

const (
	// A setting is tried on enough seeds to expect this many violations if it made
	// no difference, so that a lucky timing does not pass for a cure.
	expectedViolations = 8
	// diagnosisSteps caps the steps spent on one setting. A scenario too large or
	// a violation too rare for that is left undiagnosed.
	diagnosisSteps = 2_000_000
)

// diagnose finds the single settings that prevent each broken invariant, and that
// break no other which held.
func (t *series) diagnose(ctx context.Context, r *VariantResult, run int, outcome *cluster.Outcome) error {
	broken, rarest := brokenBy(outcome), r.Runs
	for _, invariant := range broken {
		rarest = min(rarest, max(r.Violated[invariant], 1))
	}
	seeds := expectedViolations * r.Runs / rarest
	if len(t.scenario.Choices) > 0 || int64(seeds)*outcome.Cost() > diagnosisSteps {
		return nil
	}
	candidates := slices.DeleteFunc(alternatives(t.settings), func(o spec.Override) bool {
		return t.options.Engine.CheckVariant(t.with(o)) != nil
	})
	remaining := make([][]spec.Invariant, len(candidates))
	_, err := parallel.Each(ctx, t.options.Jobs, len(candidates), func(i int) bool {
		remaining[i] = t.brokenWith(ctx, candidates[i], run, seeds, broken)
		return true
	})
	for i, candidate := range candidates {
		if len(remaining[i]) == 0 {
			r.PreventedBy = append(r.PreventedBy, candidate.String())
		}
		for f := range r.Findings {
			if !slices.Contains(remaining[i], r.Findings[f].Invariant) {
				r.Findings[f].PreventedBy = append(r.Findings[f].PreventedBy, candidate.String())
			}
		}
	}
	return err
}

// with is the variant with one more override.
func (t *series) with(o spec.Override) spec.Variant {
	changed := t.variant
	changed.Overrides = append(slices.Clip(changed.Overrides), o)
	return changed
}

// brokenWith returns those of the invariants that still break under an override:
// all of them, if it does harm of its own.
func (t *series) brokenWith(ctx context.Context, o spec.Override, first, seeds int, broken []spec.Invariant) (still []spec.Invariant) {
	changed := t.with(o)
	other := &series{scenario: t.scenario, variant: changed, settings: changed.Settings(), options: t.options}
	for run := first; run < first+seeds && len(still) < len(broken); run++ {
		outcome := other.once(ctx, t.engine, run, nil, false)
		for _, invariant := range brokenBy(outcome) {
			if t.violated[invariant] == 0 {
				return broken
			}
			if slices.Contains(broken, invariant) && !slices.Contains(still, invariant) {
				still = append(still, invariant)
			}
		}
		if outcome.Err != nil {
			return broken
		}
	}
	return still
}

// alternatives lists every other value of each behaviour setting, and today's
// value of each timing that has changed over history.
func alternatives(current spec.Settings) (overrides []spec.Override) {
	oldest, modern := spec.Eras()[0].Settings(), spec.Modern.Settings()
	for _, setting := range spec.AllSettings() {
		values := setting.Values
		if len(values) == 0 && setting.In(oldest) != setting.In(modern) {
			values = []string{setting.In(modern)}
		}
		for _, value := range values {
			o, err := spec.ParseOverride(setting.Key, value)
			if err == nil && value != setting.In(current) {
				overrides = append(overrides, o)
			}
		}
	}
	// Today's values come first: they are the fixes that upstream made.
	var today, others []spec.Override
	for _, o := range overrides {
		if (spec.Variant{Overrides: []spec.Override{o}}).Settings() == modern {
			today = append(today, o)
		} else {
			others = append(others, o)
		}
	}
	return append(today, others...)
}
