package operator

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"example.com/simrun/model/internal/check"
	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/internal/search/shrink"
	"example.com/simrun/model/operator/internal/plan"
	"example.com/simrun/report"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

const (
	// minShrink is the least real time that shrinking is allowed, whatever the budget.
	minShrink = 10 * time.Second
	// maxRuns keeps the file of a rare failure quick to play.
	maxRuns = 20
)

// search is the exploration of one variant.
type search struct {
	*rig
	variant spec.Variant
	// spent reports whether the budget has run out.
	spent func() bool
	// planned is how many trials are systematic, and tried how many have been run.
	planned, tried int
	// message is what the failing run said.
	message string
}

func (s *rig) explore(scenario *spec.Scenario) (verdict, error) {
	var summaries []string
	for _, variant := range scenario.Variants {
		// The model's invariants judge Kubernetes, not the operator, so they must be asked for.
		if slices.Equal(variant.Checks, spec.Invariants()) {
			variant.Checks = nil
		}
		deadline := time.Now().Add(s.budget / time.Duration(len(scenario.Variants)))
		x := &search{rig: s, variant: variant, spent: func() bool { return time.Now().After(deadline) }}
		found, err := x.find(scenario)
		if err != nil {
			return verdict{}, err
		}
		if found != nil {
			return x.publish(*found)
		}
		summaries = append(summaries, x.summary(scenario))
	}
	return verdict{text: strings.Join(summaries, "\n")}, nil
}

// find returns the first run that breaks an invariant that it is not meant to, or nil.
func (x *search) find(scenario *spec.Scenario) (*shrink.Case, error) {
	survey, err := x.survey(scenario)
	if err != nil {
		return nil, err
	}
	planned := append([]plan.Trial{{Scenario: scenario, Seed: scenario.Seed}}, survey.Systematic()...)
	x.planned = len(planned)
	for trial := range chain(slices.Values(planned), survey.Random()) {
		if x.tried > 0 && x.spent() {
			break
		}
		x.tried++
		attempt := shrink.Try(context.Background(), x.rig, trial.Scenario, x.options(trial.Seed))
		if attempt.Err != nil {
			return nil, fmt.Errorf("%w\nThat was in this scenario, with seed %d:\n%s", attempt.Err, trial.Seed, spec.Marshal(trial.Scenario))
		}
		for _, reason := range attempt.Reasons {
			if !slices.Contains(x.variant.Violates, reason.Invariant) {
				i := slices.IndexFunc(attempt.Findings, func(f check.Finding) bool { return f.Invariant == reason.Invariant })
				x.message = attempt.Findings[i].Message
				return &shrink.Case{Scenario: trial.Scenario, Variant: x.variant, Seed: trial.Seed, Reason: reason, Reader: x.reader}, nil
			}
		}
	}
	return nil, nil
}

func (x *search) options(seed uint64) cluster.Options {
	return cluster.Options{Settings: x.variant.Settings(), Checks: x.variant.Checks, Chooser: sim.Seed(seed)}
}

func chain[T any](first, second iter.Seq[T]) iter.Seq[T] {
	return func(yield func(T) bool) {
		for item := range first {
			if !yield(item) {
				return
			}
		}
		second(yield)
	}
}

// survey records the scenario as it is, to see where faults can be aimed.
func (x *search) survey(scenario *spec.Scenario) (*plan.Survey, error) {
	o, extension := x.options(scenario.Seed), x.extension(scenario, nil)
	o.Trace = &sim.Trace{}
	if err := x.play(context.Background(), scenario, o, extension).Err; err != nil {
		return nil, err
	}
	return plan.NewSurvey(scenario, o.Trace, extension.auditor), nil
}

func (x *search) summary(scenario *spec.Scenario) string {
	name := scenario.Name
	if len(scenario.Variants) > 1 {
		name += ", " + x.variant.Name
	}
	if x.tried < x.planned {
		return fmt.Sprintf("%s: no finding, but the budget ran out after %d of %d systematic runs; raise Budget to try the rest", name, x.tried, x.planned)
	}
	return fmt.Sprintf("%s: no finding in %d systematic and %d random runs", name, x.planned, x.tried-x.planned)
}

// publish shrinks a failure, and tells its story.
func (x *search) publish(found shrink.Case) (verdict, error) {
	invariant := found.Reason.Invariant
	preface := fmt.Sprintf("run %d broke %s", x.tried, invariant)
	failing, shrunk := x.shrink(found)
	if x.err != nil {
		return verdict{}, x.err
	}
	result, err := x.run(failing)
	if err != nil {
		return verdict{}, err
	}
	run := result.Variants[0]
	if shrunk && run.Violated[invariant] > 0 {
		preface += fmt.Sprintf("; shrunk to %d step(s)\n", len(failing.Steps))
	} else {
		preface += fmt.Sprintf(" (%s), but did not reproduce. %s\n", report.Printable(x.message), likelyCauses)
	}
	header := fmt.Sprintf("This breaks %s in %d of %d runs. Play it with operator.Test.", invariant, run.Violated[invariant], run.Runs)
	return x.fail(failing, result, preface, spec.MarshalCommented(failing, header, nil))
}

// shrink returns a scenario for a file of its own, and whether the failure replayed.
func (x *search) shrink(found shrink.Case) (failing *spec.Scenario, ok bool) {
	invariant := found.Reason.Invariant
	if !slices.Contains(x.reference(context.Background(), found.Scenario, x.variant.Settings()).broken, invariant) {
		x.guarded = invariant
		defer func() { x.guarded = "" }()
	}
	ctx, cancel := context.WithTimeout(context.Background(), max(x.budget, minShrink))
	defer cancel()
	shrunk, ok := shrink.Shrink(ctx, x.rig, found)
	failing = new(*cmp.Or(shrunk.Scenario, found.Scenario))
	if !ok {
		failing.Base = spec.Variant{Name: "default", Era: x.variant.Era, Overrides: x.variant.Overrides, Checks: []spec.Invariant{invariant}}
		failing.Variants, failing.Seed, failing.Runs = []spec.Variant{failing.Base}, found.Seed, 1
	}
	if failing.Runs > maxRuns {
		x.skipToFailure(failing, invariant)
	}
	failing.Name, failing.Description, failing.File = strings.TrimPrefix(string(invariant), checkPrefix), "", ""
	return failing, ok
}

// skipToFailure cuts a scenario's runs down to a few, of which the first fails.
func (x *search) skipToFailure(s *spec.Scenario, invariant spec.Invariant) {
	for seed := s.Seed; seed < s.Seed+uint64(s.Runs); seed++ {
		o := x.options(seed)
		if o.Checks = s.Base.Checks; x.Play(context.Background(), s, o).Breaks(invariant) {
			s.Seed = seed
			break
		}
	}
	s.Runs = maxRuns
}
