// Package compare holds the models against Kubernetes' own code. A race allows several
// outcomes, so a run of the real engine is sought among many runs of the models.
package compare

import (
	"cmp"
	"context"
	"slices"
	"time"

	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/internal/podhistory"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

const (
	// A real run is sought among the runs of the models until these are as many, or as long in all.
	mostRuns  = 2000
	mostSteps = 40_000_000
	// If no known cause is behind what is left, it is sought again among so many times the runs.
	deeper = 5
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
	// when is the time by which the models part from the real run.
	when() time.Duration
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
	c.Differences = t.seek(ctx, s)
	if len(c.Differences) > 0 {
		c.Known = t.recognise(ctx, s, c.Differences)
	}
	if len(c.Differences) > 0 && len(c.Known) == 0 && e.runs == 0 {
		t.runs *= deeper
		c.Differences = t.seek(ctx, s)
	}
	if ctx.Err() != nil {
		return Comparison{Real: &cluster.Outcome{Err: ctx.Err()}}
	}
	return c
}

// trial is a real run, and how the models are to be played against it.
type trial struct {
	actual   run
	settings spec.Settings
	checks   []spec.Invariant
	seed     sim.Seed
	runs     int
}

// seek plays a scenario on the models until they account for the real run, and lists what they never do.
func (t *trial) seek(ctx context.Context, s *spec.Scenario) (differences []Difference) {
	seen, placed := viewOf(t.actual), placedAs(s, t.actual.pods.Start)
	search := seeker{seed: t.seed, actual: seen}
	var open []facet
	var steps int64
	for i := 0; i < t.runs && steps < mostSteps && (i == 0 || len(open) > 0) && ctx.Err() == nil; i++ {
		a := search.next(open)
		options := cluster.Options{Settings: t.settings, Checks: t.checks, Chooser: a, Pods: &podhistory.History{}}
		options.Score = scoringAs(t.actual.pods.Binds, options.Pods)
		if a.cut {
			options.End = t.actual.End
		}
		model := viewOf(play(ctx, cluster.Models{}, placed, options, func(e sim.Event) bool {
			a.now = e.At
			return isLandmark(e)
		}))
		steps += model.steps
		if i == 0 {
			open = slices.Concat(values(seen, model), lives(seen, model))
		}
		open = slices.DeleteFunc(open, func(f facet) bool { return f.admit(model) })
		search.learn(a, model, open)
	}
	for _, f := range open {
		differences = append(differences, f.difference())
	}
	return differences
}
