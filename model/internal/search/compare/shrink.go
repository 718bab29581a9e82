package compare

import (
	"context"
	"io"

	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/internal/invariant"
	"example.com/simrun/model/internal/search/shrink"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// Shrink returns the least scenario that it finds in which the engines still differ in
// one way. That is s itself if they do not differ so again.
func (e Engines) Shrink(ctx context.Context, s *spec.Scenario, v spec.Variant, seed uint64, kind string) *spec.Scenario {
	e.runs = mostRuns
	c := shrink.Case{
		Scenario: s, Variant: v, Seed: seed, Reader: []spec.Option{spec.ForRealEngine()},
		Reason: shrink.Reason{Invariant: carrier, Class: kind},
	}
	r, ok := shrink.Shrink(ctx, differ{Engines: e, checks: v.Checks, kind: kind}, c)
	if !ok {
		return s
	}
	r.Scenario.Base.Checks, r.Scenario.Seed, r.Scenario.Runs = v.Checks, r.Seed, 1
	r.Scenario.Variants = []spec.Variant{r.Scenario.Base}
	return r.Scenario
}

// carrier is the invariant as whose breach the shrinker is shown a difference. Any would do
// that a file can name and that the shrinker treats like every other.
const carrier = spec.NoCrash

// differ is an engine whose only finding is that the two engines differ in one way.
type differ struct {
	Engines
	checks []spec.Invariant
	kind   string
}

func (d differ) Play(ctx context.Context, s *spec.Scenario, o cluster.Options) *cluster.Outcome {
	// A run that differs pays for all the seeds of the models.
	const dearer = 3
	c := d.Compare(ctx, s, d.checks, uint64(o.Chooser.(sim.Seed)))
	outcome := &cluster.Outcome{Err: c.Real.Err, Elsewhere: cluster.Details{Cost: dearer * c.Real.Cost()}}
	for _, difference := range c.Differences {
		if difference.Kind == d.kind {
			outcome.Findings = []invariant.Finding{{Invariant: carrier, Class: d.kind, At: s.Duration}}
			o.Observe(sim.Event{Kind: sim.Violation})
			break
		}
	}
	return outcome
}

// Bind and Check make it a [cluster.Outside], with which the shrinker saves runs.
func (d differ) Bind(spec.Variant, io.Writer) (cluster.Bound, error) {
	return cluster.Bound{Engine: d}, nil
}

func (differ) Check(context.Context, ...*spec.Scenario) error { return nil }
