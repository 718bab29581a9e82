package search_test

import (
	"context"
	"errors"
	"slices"
	"sync"
	"testing"

	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/internal/search"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// ledger is an engine that notes the seeds, and gives no verdict on one of them.
type ledger struct {
	undecided sim.Seed

	mu    sync.Mutex
	seeds []sim.Seed
}

func (l *ledger) Play(ctx context.Context, s *spec.Scenario, o cluster.Options) *cluster.Outcome {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.seeds = append(l.seeds, o.Chooser.(sim.Seed))
	if o.Chooser == l.undecided {
		return &cluster.Outcome{Err: cluster.ErrBudget}
	}
	return cluster.Play(ctx, s, o)
}

// loop tries a clean scenario with the seeds 1 and 2, then a failing one from 100 on.
func loop(t *testing.T, engine cluster.Engine) search.Loop {
	const head = "apiVersion: simrun/v1\nkind: Scenario\npods: [{name: a, node: n}]\n"
	clean, err := spec.Parse("clean.yaml", []byte(head))
	failing, other := spec.Parse("failing.yaml", []byte(head+"seed: 100\nsteps: [{at: 1s, expect: pod/a, running: 0}]"))
	if err != nil || other != nil {
		t.Fatal(err, other)
	}
	trials := search.Trials{Systematic: []search.Trial{{Scenario: clean, Seed: 1}, {Scenario: clean, Seed: 2}}, Random: search.Reseeded(failing)}
	return search.Loop{Engine: engine, Variant: clean.Base, Trials: trials, Jobs: 1}
}

func TestLoopPlaysItsShareOfTheTrialsInOrder(t *testing.T) {
	for name, c := range map[string]struct {
		adjust   func(*search.Loop)
		seeds    []sim.Seed
		failures int
	}{
		"to the end":         {func(l *search.Loop) { l.End = 5 }, []sim.Seed{1, 2, 100, 101, 102}, 3},
		"a shard":            {func(l *search.Loop) { l.First, l.Stride, l.End = 1, 3, 8 }, []sim.Seed{2, 102, 105}, 2},
		"to a failure":       {func(l *search.Loop) { l.Until = (*search.Tally).Halted }, []sim.Seed{1, 2, 100}, 1},
		"with nothing spare": {func(l *search.Loop) { l.Until = func(*search.Tally) bool { return true } }, nil, 0},
		"past what is accepted": {func(l *search.Loop) {
			l.End, l.Until, l.Accepted = 4, (*search.Tally).Halted, []spec.Invariant{spec.Expectation}
		}, []sim.Seed{1, 2, 100, 101}, 0},
	} {
		engine := &ledger{}
		l := loop(t, engine)
		c.adjust(&l)
		met, err := l.Run(t.Context())
		failures := 0
		for _, f := range met.Failures {
			failures += f.Count
		}
		if err != nil || !slices.Equal(engine.seeds, c.seeds) || met.Runs != len(c.seeds) || failures != c.failures {
			t.Errorf("%s: played %v, and counted %d failures in %d runs: %v", name, engine.seeds, failures, met.Runs, err)
		}
	}
}

func TestLoopGroupsFailuresAndKeepsTheEarliest(t *testing.T) {
	l := loop(t, &ledger{undecided: 2})
	var fresh []*search.Failure
	l.Jobs, l.End = 4, 40
	l.Found = func(_ *search.Tally, failures []*search.Failure) error {
		fresh = append(fresh, failures...)
		return nil
	}
	met, err := l.Run(t.Context())
	if err != nil || len(fresh) != 1 || !slices.Equal(fresh, met.Failures) {
		t.Fatalf("found %v: %v", fresh, err)
	}
	if f := fresh[0]; f.Count != 38 || f.First.Number != 2 || f.First.Seed != 100 || f.Message == "" {
		t.Errorf("%+v", f)
	}
	if met.Incomplete != 1 || met.Undecided.Seed != 2 || !errors.Is(met.Err, cluster.ErrBudget) {
		t.Errorf("%+v", met)
	}
}
