package search

import (
	"context"
	"math/rand/v2"

	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/internal/search/generate"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// Trial is one run to try.
type Trial struct {
	Scenario *spec.Scenario
	Seed     uint64
	// Listener, unless nil, follows the run.
	Listener Listener

	// recipe is zero unless the generator made the trial.
	recipe recipe
}

// Listener follows one run.
type Listener interface {
	Observe(sim.Event)
	// Done is not called if the run was interrupted.
	Done(*cluster.Outcome)
}

// Trials is an endless list: the systematic ones, then random ones.
type Trials struct {
	Systematic []Trial
	// Random gives the random trial of a number, counted from 0. It does not depend on the
	// order of the calls, so that a search is the same however it is spread.
	Random func(n int) Trial
	// Plan is set if Random depends on earlier runs. It is given the numbers that
	// are to be played next, and says how many of them Random is ready for: at least one.
	// It is called again when those are over.
	Plan func(ctx context.Context, numbers []int) (ready int, err error)
}

// At returns the trial of a number, counted from 0.
func (t Trials) At(n int) Trial {
	if n < len(t.Systematic) {
		return t.Systematic[n]
	}
	return t.Random(n - len(t.Systematic))
}

// Generated is random trials that the generator makes up. With [generate.AnyToday] and no
// base, every third is of a shape that needs today's releases, and the others are the
// trials of [generate.Any] in their order.
func Generated(seed uint64, o generate.Options) func(n int) Trial {
	if o.Shape != generate.AnyToday || o.Base != nil {
		return ofShape(seed, o, o.Shape)
	}
	older, today := ofShape(seed, o, generate.Any), [...]func(int) Trial{ofShape(seed, o, generate.FullPods), ofShape(seed, o, generate.Cluster)}
	return func(n int) Trial {
		if n%3 == 2 {
			return today[n/3%len(today)](n)
		}
		return older(n - n/3)
	}
}

func ofShape(seed uint64, o generate.Options, shape generate.Shape) func(n int) Trial {
	o.Shape = shape
	return func(n int) Trial { return recipe{options: &o}.follow(Dice(seed, n)) }
}

// Dice is the randomness of a search's trial n.
func Dice(seed uint64, n int) generate.Source {
	const spread = 0x9e3779b97f4a7c15 // sets neighbouring seeds far apart
	return rand.New(rand.NewPCG((seed+1)*spread, uint64(n+1)*spread))
}

// Reseeded is random trials that are all one scenario, with its seeds in turn.
func Reseeded(s *spec.Scenario) func(n int) Trial {
	return func(n int) Trial { return Trial{Scenario: s, Seed: s.Seed + uint64(n)} }
}
