package search

import (
	"math/rand/v2"

	"example.com/simrun/model/internal/search/generate"
	"example.com/simrun/scenarios/spec"
)

// Trial is one run to try.
type Trial struct {
	Scenario *spec.Scenario
	Seed     uint64
}

// Trials is an endless list: the systematic ones, then random ones.
type Trials struct {
	Systematic []Trial
	// Random gives the random trial of a number, counted from 0. It depends on nothing
	// else, so that a search is the same however it is spread.
	Random func(n int) Trial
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
	const spread = 0x9e3779b97f4a7c15 // sets neighbouring seeds far apart
	o.Shape = shape
	return func(n int) Trial {
		s := generate.Scenario(rand.New(rand.NewPCG((seed+1)*spread, uint64(n+1)*spread)), o)
		return Trial{Scenario: s, Seed: s.Seed}
	}
}

// Reseeded is random trials that are all one scenario, with its seeds in turn.
func Reseeded(s *spec.Scenario) func(n int) Trial {
	return func(n int) Trial { return Trial{Scenario: s, Seed: s.Seed + uint64(n)} }
}
