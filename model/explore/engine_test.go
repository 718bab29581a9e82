package explore_test

import (
	"context"
	"testing"
	"time"

	"example.com/simrun/model"
	"example.com/simrun/model/explore"
	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/scenarios/spec"
)

// reckless is an engine whose kubelet never waits for its sources, whatever the settings.
type reckless struct{}

func (reckless) Play(ctx context.Context, s *spec.Scenario, o cluster.Options) *cluster.Outcome {
	o.Settings = spec.Era("before-2994").Settings()
	return cluster.Play(ctx, s, o)
}

// The models' own kubelet is sound under these settings, so a run that missed the engine
// would lose the finding, or name some setting as its cure.
func TestEveryRunGoesThroughTheEngine(t *testing.T) {
	engine, v := model.Engine(cluster.Seal(reckless{})), killsOnly(t, "modern")
	result := search(t, explore.Options{Variant: v, Runs: 100, Engine: engine})
	if len(result.Findings) == 0 {
		t.Fatal("the search found nothing")
	}
	f := result.Findings[0]
	if f.Steps > 2 || len(f.Run.Findings) == 0 || len(f.PreventedBy) > 0 {
		t.Errorf("prevented by %v:\n%s", f.PreventedBy, f.Scenario)
	}
	s, err := spec.Parse("finding.yaml", []byte(f.Scenario))
	if err != nil {
		t.Fatal(err)
	}
	swept, err := explore.Sweep(t.Context(), explore.SweepOptions{Engine: engine, With: func(time.Duration) (*spec.Scenario, spec.Variant) { return s, v }})
	if err != nil || swept.HarmStarts == nil {
		t.Errorf("the sweep found no harm: %v", err)
	}
}
