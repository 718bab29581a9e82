package explore

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"example.com/simrun/model"

	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/internal/parallel"
	"example.com/simrun/model/internal/search"
	"example.com/simrun/model/internal/search/shrink"
	"example.com/simrun/scenarios/spec"
)

const (
	// Shrink tries the scenario's own seeds, and goes on to shrinkSeeds of them unless
	// they have cost shrinkEffort.
	shrinkSeeds  = 200
	shrinkEffort = 5_000_000
)

// Shrink finds the first run of a variant that breaks an invariant, and returns
// the smallest scenario found that breaks it for the same reason. It returns nil
// if no run breaks any.
func Shrink(ctx context.Context, s *spec.Scenario, v spec.Variant) (*Finding, error) {
	return ShrinkOn(ctx, model.Engine{}, s, v)
}

// ShrinkOn is [Shrink] with every run made by an engine.
func ShrinkOn(ctx context.Context, engine model.Engine, s *spec.Scenario, v spec.Variant) (finding *Finding, err error) {
	bound, err := bind(engine, v)
	if err != nil {
		return nil, err
	}
	crash := parallel.Safely(func() { finding, err = shrinkFirst(ctx, bound, s, v) })
	if crash != nil {
		return nil, crash
	}
	return finding, err
}

func shrinkFirst(ctx context.Context, bound cluster.Bound, s *spec.Scenario, v spec.Variant) (*Finding, error) {
	met, err := search.Loop{
		Engine: bound.Engine, Variant: v, Trials: search.Trials{Random: search.Reseeded(s)}, Jobs: 1,
		Until: func(t *search.Tally) bool {
			return t.Halted() || (t.Runs >= s.Runs && (t.Runs >= shrinkSeeds || t.Cost >= shrinkEffort))
		},
	}.Run(ctx)
	if breakdown, ok := errors.AsType[*cluster.Breakdown](met.Err); ok {
		return nil, fmt.Errorf("%w\n%s", breakdown, breakdown.Stacks)
	}
	if met.Err != nil || len(met.Failures) == 0 {
		return nil, cmp.Or(met.Err, err)
	}
	first := met.Failures[0]
	failed := first.Case(v)
	failed.Reader = bound.Reader
	r, ok := shrink.Shrink(ctx, bound.Engine, failed)
	g := group{Reason: first.Reason, FirstRun: first.First.Number + 1, Count: 1}
	if !ok {
		return nil, g.notReplayed()
	}
	g.keep(r.Scenario)
	f, err := g.finding(ctx, bound)
	if err != nil {
		return nil, err
	}
	return &f, ctx.Err()
}
