package model

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/internal/parallel"
	"example.com/simrun/model/internal/search/script"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// series is the runs of one variant.
type series struct {
	scenario *spec.Scenario
	variant  spec.Variant
	settings spec.Settings
	engine   cluster.Engine // bound to the variant
	options  Options

	mu       sync.Mutex
	violated map[spec.Invariant]int
	// violating and incomplete are the earliest runs of each sort, or -1.
	violating, incomplete int
	// outcomes holds those of the first run and of the earliest of each sort, by run.
	outcomes map[int]*cluster.Outcome
	// warned counts the runs that gave each warning of the first run.
	warned   map[string]int
	untested cluster.Untested
}

// once makes a run. Only one that a result may describe is observed.
func (t *series) once(ctx context.Context, engine cluster.Engine, run int, trace *sim.Trace, observed bool) *cluster.Outcome {
	var chooser sim.Chooser = sim.Seed(t.scenario.Seed + uint64(run))
	if len(t.scenario.Choices) > 0 {
		chooser = &script.Chooser{Choices: t.scenario.Choices}
	}
	return engine.Play(ctx, t.scenario, cluster.Options{
		Settings: t.settings, Checks: t.variant.Checks, Chooser: chooser, Trace: trace, Budget: t.options.Budget, Observed: observed,
	})
}

func (t *series) run(ctx context.Context) (VariantResult, error) {
	runs := max(t.scenario.Runs, 1)
	if len(t.scenario.Choices) > 0 {
		runs = 1
	}
	play := func(run int) bool { return t.count(run, t.once(ctx, t.engine, run, nil, run == 0)) }
	t.reset()
	ran, err := parallel.Each(ctx, t.options.Jobs, runs, play)
	if err != nil {
		return VariantResult{}, err
	}
	if t.incomplete >= 0 && refused(t.outcomes[t.incomplete].Err) {
		return VariantResult{}, t.outcomes[t.incomplete].Err
	}
	if t.incomplete >= 0 && ran > t.incomplete+1 {
		// Count again up to the run that gave out, so that the result is the same for any Jobs.
		// That run is not made again, since a breakdown takes long and may not recur.
		ran, last := t.incomplete, t.outcomes[t.incomplete]
		t.reset()
		_, err = parallel.Each(ctx, t.options.Jobs, ran, play)
		if err != nil {
			return VariantResult{}, err
		}
		t.count(ran, last)
		return t.describe(ctx, ran+1)
	}
	return t.describe(ctx, ran)
}

func (t *series) reset() {
	t.violated, t.warned, t.outcomes = map[spec.Invariant]int{}, map[string]int{}, map[int]*cluster.Outcome{}
	t.violating, t.incomplete, t.untested = -1, -1, cluster.Untested{}
}

// count adds a run to the tallies, and reports whether more are worth making.
func (t *series) count(run int, outcome *cluster.Outcome) bool {
	broken, warnings := brokenBy(outcome), outcome.Warnings()
	earliest := func(known *int) {
		if *known < 0 || run < *known {
			*known, t.outcomes[run] = run, outcome
		}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.untested.Add(outcome)
	if run == 0 {
		t.outcomes[run] = outcome
	}
	for _, invariant := range broken {
		t.violated[invariant]++
		earliest(&t.violating)
	}
	for _, warning := range warnings {
		t.warned[warning]++
	}
	if outcome.Err != nil {
		earliest(&t.incomplete)
	}
	return outcome.Err == nil
}

func brokenBy(outcome *cluster.Outcome) (broken []spec.Invariant) {
	for _, f := range outcome.Findings {
		if !slices.Contains(broken, f.Invariant) {
			broken = append(broken, f.Invariant)
		}
	}
	return broken
}

// describe replays the run that the result is about, with the recorder on if
// there is anything to explain.
func (t *series) describe(ctx context.Context, runs int) (VariantResult, error) {
	run := max(t.violating, 0)
	if t.incomplete >= 0 {
		run = t.incomplete
	}
	r := VariantResult{
		Name: t.variant.Name, Era: t.variant.Era, Runs: runs, Seed: t.scenario.Seed + uint64(run),
		Expected: append([]spec.Invariant{}, t.variant.Violates...), Violated: t.violated,
		Findings: []Finding{}, Objects: map[string]Summary{}, Warnings: []string{},
	}
	// Observations need a trace for their causes, but a result keeps none for their sake.
	keep := t.options.Record || t.violating == run
	if keep || len(t.outcomes[run].Harm().Observations) > 0 {
		r.Trace = &sim.Trace{}
	}
	outcome, err := t.replay(ctx, run, r.Trace)
	if err != nil {
		return r, err
	}
	if outcome.Err != nil && errors.Is(outcome.Err, ctx.Err()) {
		return r, outcome.Err
	}
	if outcome.Err != nil {
		r.Incomplete = outcome.Err.Error()
	}
	if breakdown, ok := errors.AsType[*cluster.Breakdown](outcome.Err); ok {
		r.Stacks, r.Trace = breakdown.Stacks, nil
	}
	r.Digest, r.End = fmt.Sprintf("%016x", outcome.Digest), Seconds(outcome.End)
	r.addFindings()
	r.addHarm(outcome.Harm())
	r.recognise()
	if !keep {
		r.Trace = nil
	}
	for name, summary := range outcome.Summaries() { //maporder:ok it fills a map
		r.Objects[name] = Summary(summary)
	}
	for _, warning := range outcome.Warnings() {
		if n := t.warned[warning]; n < runs {
			warning += fmt.Sprintf(" (in %d of %d runs)", n, runs)
		}
		r.Warnings = append(r.Warnings, warning)
	}
	if t.options.Diagnose && r.Incomplete == "" && len(r.Findings) > 0 {
		err := t.diagnose(ctx, &r, run, outcome)
		if err != nil {
			return r, err
		}
	}
	untested := t.untested.Err(t.scenario)
	if untested != nil && r.Incomplete == "" && !r.surprises() {
		r.Incomplete = untested.Error()
	}
	r.OK = r.Incomplete == "" && len(r.Violated) == len(r.Expected) &&
		!slices.ContainsFunc(r.Expected, func(i spec.Invariant) bool { return r.Violated[i] == 0 })
	return r, nil
}

// replay gives the outcome of a run that has been counted. It makes the run again if a
// trace or a log of it is wanted.
func (t *series) replay(ctx context.Context, run int, trace *sim.Trace) (*cluster.Outcome, error) {
	counted := t.outcomes[run]
	_, brokeDown := errors.AsType[*cluster.Breakdown](counted.Err)
	if t.options.Log == nil && (trace == nil || brokeDown) {
		return counted, nil
	}
	bound, err := cluster.Bind(t.engine, t.variant, t.options.Log)
	if err == nil && t.options.Log != nil {
		_, err = fmt.Fprintf(t.options.Log, "# scenario %q, variant %q, Kubernetes %s, seed %d\n",
			t.scenario.Name, t.variant.Name, bound.Kubernetes, t.scenario.Seed+uint64(run))
	}
	if err != nil {
		return nil, err
	}
	var again *cluster.Outcome
	err = parallel.Safely(func() { again = t.once(ctx, bound.Engine, run, trace, true) })
	switch {
	case err != nil:
		return nil, err
	case brokeDown:
		return counted, nil
	case again.Err == nil && again.Digest != counted.Digest:
		again.Err = fmt.Errorf("the run did not replay: its digest was %016x, and then %016x", counted.Digest, again.Digest)
	}
	return again, nil
}
