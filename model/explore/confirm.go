package explore

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"example.com/simrun/model"
	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/internal/search"
	"example.com/simrun/scenarios/spec"
)

// mostConfirmRuns caps the real runs that one finding gets.
const mostConfirmRuns = 100

// Confirm replays each finding on the real engine, with its file's seeds, and sets its
// Confirmed and Confirmation. jobs is as in [Options]. It fails if that engine is not there.
func Confirm(ctx context.Context, findings []Finding, jobs int) error {
	engine, err := model.RealEngine()
	if err == nil {
		err = engine.Check(ctx)
	}
	for i := 0; i < len(findings) && err == nil; i++ {
		err = findings[i].confirm(ctx, engine, jobs)
	}
	return err
}

func (f *Finding) confirm(ctx context.Context, engine model.Engine, jobs int) error {
	s, err := spec.Parse("shrunk.yaml", []byte(f.Scenario), spec.ForRealEngine())
	if err != nil {
		return fmt.Errorf("internal error: a shrunk scenario cannot be read: %w", err)
	}
	s = seeded(s)
	bound, err := bind(engine, s.Variants[0])
	if err == nil {
		err = engine.Check(ctx, s)
	}
	if errors.Is(err, model.ErrRefused) {
		f.Confirmed, f.Confirmation = new(false), "not tried: "+err.Error()
		return nil
	}
	if err != nil {
		return err
	}
	broke := func(t *search.Tally) bool { return t.Broke(f.Invariant) }
	runs := min(s.Runs, mostConfirmRuns)
	met, err := search.Loop{
		Engine: bound.Engine, Variant: s.Variants[0], Trials: search.Trials{Random: search.Reseeded(s)},
		Jobs: jobs, End: runs, Until: broke,
	}.Run(ctx)
	if err != nil {
		return err
	}
	f.Confirmed, f.Confirmation = new(broke(met)), confirmation(bound, met, broke(met))
	return nil
}

func confirmation(bound cluster.Bound, met *search.Tally, broke bool) string {
	if broke {
		return fmt.Sprintf("Kubernetes %s breaks it too", bound.Kubernetes)
	}
	text := fmt.Sprintf("Kubernetes %s did not break it in %d runs", bound.Kubernetes, met.Runs)
	if met.Err != nil {
		text += fmt.Sprintf(", of which %d reached no verdict: %v", met.Incomplete, met.Err)
	}
	return text + "; " + cmp.Or(bound.Caveat, "the race may be rarer there, or the models may be wrong")
}
