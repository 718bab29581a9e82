// Package compare holds the models against Kubernetes' own code. A race allows several
// outcomes, so a run of the real engine is sought among many runs of the models.
package compare

import (
	"cmp"
	"context"

	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/internal/podhistory"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

const (
	// A real run is sought among the runs of the models until these are as many, or as long in all.
	mostRuns  = 2000
	mostSteps = 40_000_000
)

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
	// runs, unless zero, takes the place of mostRuns, and there is no deeper search.
	runs int
}

// Comparison is one real run, and how the models fall short of it.
type Comparison struct {
	// Real has an Err if there was nothing to compare with.
	Real        *cluster.Outcome
	Differences []Difference
	// Known describes the differences that are left, and whose causes are behind those.
	Known []string
}

// run is an outcome with its pods' history, and the events that were kept.
type run struct {
	*cluster.Outcome
	pods   *podhistory.History
	events []sim.Event
}

func play(ctx context.Context, engine cluster.Engine, s *spec.Scenario, o cluster.Options, keep func(sim.Event) bool) (r run) {
	r.pods = o.Pods
	o.Observe = func(e sim.Event) {
		if keep(e) {
			r.events = append(r.events, e)
		}
	}
	r.Outcome = engine.Play(ctx, s, o)
	return r
}

// A facet is one side of a real run, which is sought among the models' runs by itself.
type facet interface {
	// admit takes in one more run of the models, and reports whether those so far account for it.
	admit(model *view) bool
	// shortfall says how far a run of the models is from accounting for it.
	shortfall(model *view) float64
	// when runs from the time by which the models part from the real run, to the last at which that can be made good.
	when() bounds
	difference() Difference
}

// Compare makes one real run, and as many runs of the models as it takes to account for it.
func (e Engines) Compare(ctx context.Context, s *spec.Scenario, checks []spec.Invariant, seed uint64) Comparison {
	options := cluster.Options{Settings: e.RealSettings, Checks: checks, Chooser: sim.Seed(seed), Pods: &podhistory.History{}}
	actual := play(ctx, e.Real, s, options, func(sim.Event) bool { return true })
	c := Comparison{Real: actual.Outcome}
	if actual.Err != nil {
		return c
	}
	t := &trial{actual: actual, settings: e.ModelSettings, checks: checks, seed: sim.Seed(seed), runs: cmp.Or(e.runs, mostRuns)}
	p := t.seek(ctx, s)
	c.Differences = p.differences()
	if len(c.Differences) > 0 {
		c.Known = t.recognise(ctx, s, c.Differences)
	}
	if len(c.Differences) > 0 && len(c.Known) == 0 && e.runs == 0 {
		p.deepen(ctx)
		c.Differences = p.differences()
	}
	if ctx.Err() != nil {
		return Comparison{Real: &cluster.Outcome{Err: ctx.Err()}}
	}
	return c
}
