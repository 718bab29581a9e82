package operator

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/internal/search"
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

// exploration is the search of one variant.
type exploration struct {
	*rig
	variant spec.Variant
	// spent reports whether the budget has run out, after so many runs.
	spent func(runs int) bool
	// planned is how many trials are systematic, and tried how many have been run.
	planned, tried int
}

func (s *rig) explore(scenario *spec.Scenario) (verdict, error) {
	var summaries []string
	for _, variant := range scenario.Variants {
		// The model's invariants judge Kubernetes, not the operator, so they must be asked for.
		if slices.Equal(variant.Checks, spec.Invariants()) {
			variant.Checks = nil
		}
		deadline := time.Now().Add(s.budget / time.Duration(len(scenario.Variants)))
		x := &exploration{rig: s, variant: variant, spent: func(runs int) bool { return runs > 0 && time.Now().After(deadline) }}
		trials, err := x.trials(scenario)
		if err != nil {
			return verdict{}, err
		}
		found, err := x.find(trials)
		if err != nil {
			return verdict{}, err
		}
		if found != nil {
			return x.publish(found)
		}
		summaries = append(summaries, x.summary(scenario))
	}
	return verdict{text: strings.Join(summaries, "\n")}, nil
}

// find returns the first run that breaks an invariant that it is not meant to, or nil.
func (x *exploration) find(trials search.Trials) (*search.Failure, error) {
	x.planned = len(trials.Systematic)
	met, err := search.Loop{
		Engine: x.rig, Variant: x.variant, Trials: trials, Accepted: x.variant.Violates, Jobs: 1,
		Until: func(t *search.Tally) bool { return t.Halted() || x.spent(t.Runs) },
	}.Run(context.Background())
	x.tried = met.Runs
	switch {
	case met.Err != nil:
		return nil, fmt.Errorf("%w\nThat was in this scenario, with seed %d:\n%s", met.Err, met.Undecided.Seed, spec.Marshal(met.Undecided.Scenario))
	case len(met.Failures) == 0:
		return nil, err
	}
	return met.Failures[0], err
}

func (x *exploration) options(seed uint64) cluster.Options {
	return cluster.Options{Settings: x.variant.Settings(), Checks: x.variant.Checks, Chooser: sim.Seed(seed)}
}

// trials records the scenario as it is, to see where faults can be aimed.
func (x *exploration) trials(scenario *spec.Scenario) (search.Trials, error) {
	o, extension := x.options(scenario.Seed), x.extension(scenario, nil)
	o.Trace = &sim.Trace{}
	outcome := x.play(context.Background(), scenario, o, extension)
	if outcome.Err != nil {
		return search.Trials{}, outcome.Err
	}
	return plan.NewSurvey(scenario, o.Trace, extension.history).Trials(), nil
}

func (x *exploration) summary(scenario *spec.Scenario) string {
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
func (x *exploration) publish(found *search.Failure) (verdict, error) {
	invariant := found.Reason.Invariant
	preface := fmt.Sprintf("run %d broke %s", x.tried, invariant)
	failing, shrunk := x.shrink(found.Case(x.variant))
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
		preface += fmt.Sprintf(" (%s), but did not reproduce. %s\n", report.Printable(found.Message), likelyCauses)
	}
	header := fmt.Sprintf("This breaks %s in %d of %d runs. Play it with operator.Test.", invariant, run.Violated[invariant], run.Runs)
	return x.fail(failing, result, preface, spec.MarshalCommented(failing, header, nil)), nil
}

// shrink returns a scenario for a file of its own, and whether the failure replayed.
func (x *exploration) shrink(found shrink.Case) (failing *spec.Scenario, ok bool) {
	invariant := found.Reason.Invariant
	found.Reader = x.reader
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
func (x *exploration) skipToFailure(s *spec.Scenario, invariant spec.Invariant) {
	for seed := s.Seed; seed < s.Seed+uint64(s.Runs); seed++ {
		o := x.options(seed)
		o.Checks = s.Base.Checks
		outcome := x.Play(context.Background(), s, o)
		if outcome.Breaks(invariant) {
			s.Seed = seed
			break
		}
	}
	s.Runs = maxRuns
}
