package guide

import (
	"context"
	"slices"

	"example.com/simrun/model/internal/parallel"
	"example.com/simrun/model/internal/search"
)

const (
	// firstGeneration is how many runs are all fresh. So few do not begin to repeat themselves.
	firstGeneration = 4096
	// After those, one run in variedEvery is a variation.
	variedEvery = 4
	// lessons is how many runs of a generation are learnt from: its first. A shard plays those
	// of the other shards too, so that all keep the same trials.
	lessons = 512
)

// breeder guides a search on the models, in generations that are each as long as all before.
type breeder struct {
	trials
	pairs corpus
	// The present generation is the runs from start, below end.
	start, end int
	// taught has what each of its lessons did, once that is over.
	taught []behaviour
}

func (b *breeder) at(n int) search.Trial {
	t := b.trial(n)
	if n-b.start < lessons {
		t.Listener = &b.taught[n-b.start]
	}
	return t
}

func (b *breeder) trial(n int) search.Trial {
	if n >= firstGeneration && n%variedEvery == 0 {
		return b.varied(&b.pairs, n)
	}
	return b.fresh(n)
}

func (b *breeder) plan(ctx context.Context, numbers []int) (ready int, err error) {
	for err == nil && numbers[0] >= b.end {
		err = b.nextGeneration(ctx)
	}
	ready, _ = slices.BinarySearch(numbers, b.end)
	return ready, err
}

func (b *breeder) nextGeneration(ctx context.Context) error {
	played := make([]search.Trial, len(b.taught))
	_, err := parallel.Each(ctx, b.Jobs, len(played), func(i int) bool {
		played[i] = b.trial(b.start + i)
		if !b.taught[i].over {
			did, _ := b.onModels(ctx, played[i])
			b.taught[i] = *did
		}
		return true
	})
	for i, t := range played {
		b.pairs.learn(t, &b.taught[i])
	}
	b.start, b.end, b.taught = b.end, max(2*b.end, firstGeneration), make([]behaviour, lessons)
	return err
}
