// Package compare holds the models against Kubernetes' own code. A race allows several
// outcomes, so a run of the real engine is sought among many runs of the models.
package compare

import (
	"context"
	"slices"

	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/internal/podhistory"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// Seeds is the most runs of the models among which a real run is sought.
const Seeds = 1000

// Difference is something in a real run that no run of the models shows.
type Difference struct {
	// Object is empty for a verdict.
	Object string
	// What is an invariant, a field of a summary, or an aspect of a pod's life.
	What  string
	Model string
	Real  string
	// Kind is equal for differences that are alike but for names and times.
	Kind string
}

// Engines is the two sides of a comparison.
type Engines struct {
	// Real is bound to a release.
	Real cluster.Engine
	// Each side has its own settings, so that the models can be made to differ.
	RealSettings, ModelSettings spec.Settings
}

// Comparison is one real run, and how the models fall short of it.
type Comparison struct {
	// Real has an Err if there was nothing to compare with.
	Real        *cluster.Outcome
	Differences []Difference
}

// run is an outcome with its pods' history.
type run struct {
	*cluster.Outcome
	pods *podhistory.History
}

func play(ctx context.Context, engine cluster.Engine, s *spec.Scenario, o cluster.Options) run {
	o.Pods = &podhistory.History{}
	return run{engine.Play(ctx, s, o), o.Pods}
}

// A facet is one side of a real run, which is sought among the models' runs by itself.
type facet interface {
	// admit takes in one more run of the models, and reports whether those so far account for it.
	admit(model *view) bool
	difference() Difference
}

// Compare makes one real run, and as many runs of the models as it takes to account for it.
func (e Engines) Compare(ctx context.Context, s *spec.Scenario, checks []spec.Invariant, seed uint64) Comparison {
	actual := play(ctx, e.Real, s, cluster.Options{Settings: e.RealSettings, Checks: checks, Chooser: sim.Seed(seed)})
	if actual.Err != nil {
		return Comparison{Real: actual.Outcome}
	}
	seen, placed := viewOf(actual), placedAs(s, actual.pods.Start)
	var open []facet
	for i := uint64(0); i < Seeds && (i == 0 || len(open) > 0); i++ {
		options := cluster.Options{Settings: e.ModelSettings, Checks: checks, Chooser: sim.Seed(seed + i), Score: scoringAs(actual.pods.Binds)}
		// Where work never ends, as in a crash loop, the engines do not stop at the same time.
		if i%2 == 1 {
			options.End = actual.End
		}
		model := viewOf(play(ctx, cluster.Models{}, placed, options))
		if ctx.Err() != nil {
			return Comparison{Real: &cluster.Outcome{Err: ctx.Err()}}
		}
		if i == 0 {
			open = slices.Concat(values(seen, model), lives(seen, model))
		}
		open = slices.DeleteFunc(open, func(f facet) bool { return f.admit(model) })
	}
	c := Comparison{Real: actual.Outcome}
	for _, f := range open {
		c.Differences = append(c.Differences, f.difference())
	}
	return c
}
