package guide

import (
	"context"

	"example.com/simrun/model/internal/child"
	"example.com/simrun/model/internal/parallel"
	"example.com/simrun/model/internal/search"
)

const (
	// batch is how many runs are chosen at once, and so the most that go on at once.
	batch = 32
	// candidates is how many trials the models play for each that they choose.
	candidates = 48
	// One run in unscouted is not the models' choice, since they lack some of Kubernetes.
	unscouted = 8
	// One run in deepening is a variation on one that reached new code, if that is counted.
	deepening = 4
	// numberBits is room for the number of any run.
	numberBits = 24
)

// scout guides a search on the real engine. For each run the models try many trials, and
// choose the one that does most, for its cost, of what those before it did least. Each shard
// learns from its own runs.
type scout struct {
	trials
	// pairs is by what the chosen trials did on the models, and code by what they reached of Kubernetes.
	pairs, code corpus
	// The present batch.
	numbers []int
	chosen  map[int]search.Trial
	reached []blocks
}

// candidate is a trial that the models have played.
type candidate struct {
	search.Trial
	did  *behaviour
	cost int64
}

func (s *scout) at(n int) search.Trial { return s.chosen[n] }

func (s *scout) plan(ctx context.Context, numbers []int) (ready int, err error) {
	for i, n := range s.numbers {
		s.code.learn(s.chosen[n], &s.reached[i].behaviour)
	}
	s.numbers = numbers[:min(batch, len(numbers))]
	s.chosen, s.reached = map[int]search.Trial{}, make([]blocks, len(s.numbers))
	fields := make([][]candidate, len(s.numbers))
	_, err = parallel.Each(ctx, s.Jobs, len(fields), func(i int) bool {
		fields[i] = s.field(ctx, s.numbers[i])
		return true
	})
	if err != nil {
		return 0, err
	}
	for i, n := range s.numbers {
		best := s.best(fields[i])
		s.pairs.learn(best.Trial, best.did)
		best.Listener = &s.reached[i]
		s.chosen[n] = best.Trial
	}
	return len(s.numbers), nil
}

// field plays the candidates for a run.
func (s *scout) field(ctx context.Context, n int) []candidate {
	field := make([]candidate, candidates)
	if n%unscouted == 0 {
		field = field[:1]
	}
	for i := range field {
		c := &field[i]
		// A run's first candidate has the run's own number.
		switch number := n + i<<numberBits; {
		case n%deepening == 1 && len(s.code.kept) > 0:
			c.Trial = s.varied(&s.code, number)
		case i%2 == 1:
			c.Trial = s.varied(&s.pairs, number)
		default:
			c.Trial = s.fresh(number)
		}
		did, outcome := s.onModels(ctx, c.Trial)
		c.did, c.cost = did, child.Cost(c.Scenario, outcome)
	}
	return field
}

func (s *scout) best(field []candidate) (best candidate) {
	most := -1.0
	for _, c := range field {
		if worth := s.pairs.rarity(c.did) / float64(c.cost); worth > most {
			best, most = c, worth
		}
	}
	return best
}
