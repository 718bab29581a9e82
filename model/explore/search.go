// Package explore looks for violations: by random search, by shrinking what it
// finds, by trying every ordering within bounds, and across eras and values.
package explore

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/benbjohnson/clock"

	"example.com/simrun/model"
	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/internal/parallel"
	"example.com/simrun/model/internal/search/generate"
	"example.com/simrun/model/internal/search/shrink"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

const (
	// defaultRuns applies when neither Runs nor For is given.
	defaultRuns = 5000
	// block is how many runs are made before their findings are shrunk.
	block = 4096
	// progressEvery is how many runs pass between reports of progress.
	progressEvery = 32
)

// Options says what to search and for how long.
type Options struct {
	// Base is the scenario to add faults to. If it is nil, clusters are generated.
	Base *spec.Scenario
	// Variant gives the era, settings and checks. No checks means all.
	Variant spec.Variant
	Seed    uint64
	// The search stops after Runs runs, counted over all shards, or after For,
	// whichever is given and comes first. With neither it makes 5,000 runs.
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

type search struct {
	Options
	engine   cluster.Engine
	settings spec.Settings
	kinds    generate.Options
	deadline time.Time

	mu     sync.Mutex
	tally  tally
	groups map[shrink.Reason]*group
	// fresh holds the groups that have not been shrunk yet.
	fresh    []*group
	findings int
}

// Search makes random runs, groups their violations by cause, and shrinks one of
// each. With Runs, its result does not depend on Jobs. If ctx ends, it returns
// what it has along with ctx's error.
func Search(ctx context.Context, o Options) (*Result, error) {
	s, err := newSearch(o)
	if err != nil {
		return nil, err
	}
	stride := max(s.Shard.Count, 1)
	for first := s.Shard.Index; first < s.Runs && err == nil && !s.late(); first += block * stride {
		_, err = parallel.Each(ctx, s.Jobs, min(block, (s.Runs-first-1)/stride+1), func(i int) bool {
			s.run(ctx, first+i*stride)
			return !s.late()
		})
		if shrinkErr := s.shrinkFresh(ctx); err == nil {
			err = shrinkErr
		}
	}
	if err != nil && ctx.Err() == nil {
		return nil, err
	}
	result, err := s.result(ctx)
	if err != nil {
		return nil, err
	}
	return result, ctx.Err()
}

func newSearch(o Options) (*search, error) {
	if o.Shard != (Shard{}) && (o.Shard.Index < 0 || o.Shard.Index >= o.Shard.Count) {
		return nil, fmt.Errorf("there is no shard %d of %d", o.Shard.Index, o.Shard.Count)
	}
	s := &search{Options: o, engine: cluster.Sealed(o.Engine).Open(), settings: o.Variant.Settings(), groups: map[shrink.Reason]*group{}}
	if s.Clock == nil {
		s.Clock = clock.New()
	}
	if s.Variant.Checks == nil {
		s.Variant.Checks = spec.Invariants()
	}
	switch s.deadline = s.Clock.Now().Add(o.For); {
	case o.Runs > 0:
	case o.For > 0:
		s.Runs = math.MaxInt / 2
	default:
		s.Runs = defaultRuns
	}
	s.kinds = generate.Options{Base: o.Base, Faults: kindsOf(o.Faults)}
	s.tally.Reached = map[spec.Event]int{}
	return s, nil
}

func (s *search) late() bool { return s.For > 0 && !s.Clock.Now().Before(s.deadline) }

// scenario is what a run plays. It depends on the seed and the run's number alone.
func (s *search) scenario(run int) *spec.Scenario {
	const spread = 0x9e3779b97f4a7c15 // sets neighbouring seeds far apart
	return generate.Scenario(rand.New(rand.NewPCG((s.Seed+1)*spread, uint64(run+1)*spread)), s.kinds)
}

var (
	events     = spec.Events()
	eventIndex = func() map[sim.Kind]int {
		index := map[sim.Kind]int{}
		for i, e := range events {
			index[sim.Kind(e)] = i
		}
		return index
	}()
)

func (s *search) run(ctx context.Context, run int) {
	scenario := s.scenario(run)
	reached := make([]bool, len(events))
	attempt := shrink.Try(ctx, s.engine, scenario, cluster.Options{
		Settings: s.settings, Checks: s.Variant.Checks, Chooser: sim.Seed(scenario.Seed),
		Observe: func(e sim.Event) {
			if i, known := eventIndex[e.Kind]; known {
				reached[i] = true
			}
		},
	})
	if attempt.Err != nil && ctx.Err() != nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tally.Runs++
	if attempt.Err != nil {
		s.tally.Incomplete++
	}
	for i, e := range events {
		if reached[i] {
			s.tally.Reached[e]++
		}
	}
	for _, reason := range attempt.Reasons {
		g := s.groups[reason]
		if g == nil {
			g = &group{Reason: reason, FirstRun: run + 1}
			s.groups[reason], s.fresh = g, append(s.fresh, g)
		}
		g.FirstRun = min(g.FirstRun, run+1)
		g.Count++
	}
	if s.Progress != nil && s.tally.Runs%progressEvery == 0 {
		s.Progress(s.tally.Runs, max(s.findings, min(len(s.groups), 1)))
	}
}

// shrinkFresh shrinks the first run of each new group. After an interruption it
// still replays each, so that nothing found is lost.
func (s *search) shrinkFresh(ctx context.Context) error {
	_, err := parallel.Each(context.WithoutCancel(ctx), s.Jobs, len(s.fresh), func(i int) bool {
		g := s.fresh[i]
		scenario := s.scenario(g.FirstRun - 1)
		g.shrink(ctx, s.engine, shrink.Case{Scenario: scenario, Variant: s.Variant, Seed: scenario.Seed, Reason: g.Reason})
		return true
	})
	s.fresh = nil
	s.findings = len(byCause(s.sortedGroups()))
	if s.Progress != nil {
		s.Progress(s.tally.Runs, s.findings)
	}
	return err
}
