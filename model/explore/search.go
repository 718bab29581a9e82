// Package explore looks for violations: by random search, by shrinking what it
// finds, by trying every ordering within bounds, and across eras and values.
package explore

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/benbjohnson/clock"

	"example.com/simrun/model"
	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/internal/parallel"
	"example.com/simrun/model/internal/search"
	"example.com/simrun/model/internal/search/generate"
	"example.com/simrun/model/internal/search/guide"
	"example.com/simrun/scenarios/spec"
)

const (
	// progressEvery is how many of the models' runs pass between reports of progress.
	progressEvery = 32
)

// DefaultRuns is how many runs a search makes if it is given neither a number nor a time.
func DefaultRuns(engine model.Engine) int {
	if engine.String() == string(cluster.Real) {
		return 200
	}
	return 5000
}

// Options says what to search and for how long.
type Options struct {
	// Base is the scenario to add faults to. If it is nil, clusters are generated.
	Base *spec.Scenario
	// Variant gives the era, settings and checks. No checks means the default ones.
	Variant spec.Variant
	Seed    uint64
	// The search stops after Runs runs, counted over all shards, or after For,
	// whichever is given and comes first. With neither it makes [DefaultRuns].
	Runs int
	For  time.Duration
	// Faults defaults to those that a healthy cluster can meet.
	Faults []Fault
	// Jobs is how many runs go on at once. Zero means one for each processor.
	Jobs  int
	Shard Shard
	// Clock measures For. It defaults to the wall clock.
	Clock clock.Clock
	// Progress, unless nil, is called from time to time, one call at once.
	Progress func(runs, findings int)
	// Engine makes every run, those of shrinking too.
	Engine model.Engine
}

// Shard is one of Count equal parts of a search, numbered from 0. The zero Shard
// is the whole.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
}

// exploration is one call of Search.
type exploration struct {
	Options
	bound cluster.Bound
	kinds generate.Options

	// groups is parallel to the tally's failures, as far as those have been shrunk.
	groups []*group
	// causes counts the findings that they come to.
	causes int
}

// Search makes random runs, groups their violations by cause, and shrinks one of
// each. With Runs, its result does not depend on Jobs. If ctx ends, it returns
// what it has along with ctx's error.
func Search(ctx context.Context, o Options) (*Result, error) {
	x, err := newExploration(ctx, o)
	if err != nil {
		return nil, err
	}
	deadline := x.Clock.Now().Add(x.For)
	met, err := search.Loop{
		Engine: x.bound.Engine, Variant: x.Variant, Trials: guide.Trials(guide.Search{Seed: x.Seed, Kinds: x.kinds, Variant: x.Variant, Jobs: x.Jobs}),
		Jobs: x.Jobs, First: x.Shard.Index, Stride: x.Shard.Count, End: x.Runs,
		Ran:   x.ran,
		Until: func(*search.Tally) bool { return x.For > 0 && !x.Clock.Now().Before(deadline) },
		Found: func(t *search.Tally, fresh []*search.Failure) error { return x.shrink(ctx, t, fresh) },
	}.Run(ctx)
	if err != nil && ctx.Err() == nil {
		return nil, err
	}
	result, err := x.result(ctx, met)
	if err != nil {
		return nil, err
	}
	return result, ctx.Err()
}

func newExploration(ctx context.Context, o Options) (*exploration, error) {
	if o.Shard != (Shard{}) && (o.Shard.Index < 0 || o.Shard.Index >= o.Shard.Count) {
		return nil, fmt.Errorf("there is no shard %d of %d", o.Shard.Index, o.Shard.Count)
	}
	bound, err := bind(o.Engine, o.Variant)
	if err != nil {
		return nil, err
	}
	var given []*spec.Scenario
	if o.Base != nil {
		given = append(given, seeded(o.Base))
	}
	err = o.Engine.Check(ctx, given...)
	if err != nil {
		return nil, err
	}
	x := &exploration{Options: o, bound: bound}
	x.kinds = generate.Options{Base: o.Base, Faults: kindsOf(o.Faults), Real: cluster.NameOf(bound.Engine) == cluster.Real}
	if o.Variant.Era.Release() != "" {
		x.kinds.Shape = generate.AnyToday
	}
	if x.Clock == nil {
		x.Clock = clock.New()
	}
	if x.Variant.Checks == nil {
		x.Variant.Checks = spec.Invariants()
	}
	switch {
	case o.Runs > 0:
	case o.For > 0:
		x.Runs = math.MaxInt / 2
	default:
		x.Runs = DefaultRuns(o.Engine)
	}
	return x, nil
}

// seeded is a scenario without its choices, which no search follows.
func seeded(s *spec.Scenario) *spec.Scenario {
	s = new(*s)
	s.Choices = nil
	return s
}

func (x *exploration) ran(t *search.Tally) {
	if x.Progress != nil && (x.kinds.Real || t.Runs%progressEvery == 0) {
		x.Progress(t.Runs, max(x.causes, min(len(t.Failures), 1)))
	}
}

// shrink makes a group of each new failure, and brings the counts of all up to date.
// After an interruption it still replays each, so that nothing found is lost.
func (x *exploration) shrink(ctx context.Context, t *search.Tally, fresh []*search.Failure) error {
	known := len(x.groups)
	for _, f := range fresh {
		x.groups = append(x.groups, &group{Reason: f.Reason, FirstRun: f.First.Number + 1})
	}
	for i, f := range t.Failures {
		x.groups[i].Count = f.Count
	}
	_, err := parallel.Each(context.WithoutCancel(ctx), x.Jobs, len(fresh), func(i int) bool {
		x.groups[known+i].shrink(ctx, x.bound, fresh[i].Case(x.Variant))
		return true
	})
	x.causes = len(byCause(sortGroups(slices.Clone(x.groups))))
	if x.Progress != nil {
		x.Progress(t.Runs, x.causes)
	}
	return err
}
