//go:build conformance

package lockstep

import (
	"flag"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sync/errgroup"

	"example.com/simrun/model/internal/realcp"
	"example.com/simrun/sim"
)

var (
	rolloutCount = flag.Uint64("rollouts", 100, "how many random rollouts to play on the real controllers")
	firstSeed    = flag.Uint64("rollouts.seed", 1, "the seed of the first rollout")
	atOnce       = flag.Int("rollouts.parallel", 20, "how many rollouts to play at a time")
)

const (
	// tries bounds the search for latencies with which the model does as the real
	// controllers did.
	tries = 3000
	// backtrack is how many agreed writes a try may go back over.
	backtrack = 4
)

// Random rollouts, played in lockstep, give the same writes, minReady and final
// state on the real controllers as on the model. Where the controllers race each
// other even in lockstep, the real outcome must be one that the model can give.
func TestConformanceRollouts(t *testing.T) {
	cp := realcp.Start(t)
	cp.StartManager(t, workloadControllers)
	client := connect(cp)
	var group errgroup.Group
	var played, writes, atFirst, searched atomic.Int64
	group.SetLimit(*atOnce)
	for i := range *rolloutCount {
		r := generate(*firstSeed + i)
		group.Go(func() error {
			t.Run(r.Name, func(t *testing.T) {
				g := newGenuine(t, client)
				want := r.play(g, g.ledger)
				played.Add(1)
				writes.Add(int64(len(want.Writes)))
				got, tried := r.imitate(t, want)
				switch diff := cmp.Diff(want, got); {
				case diff != "":
					t.Errorf("%+v\nreal  %v\nmodel %v\n(-real +model):\n%s", r, want, got, diff)
				case tried == 1:
					atFirst.Add(1)
				default:
					searched.Add(1)
					t.Logf("matched at try %d", tried)
				}
			})
			return nil
		})
	}
	_ = group.Wait() // Failures go to t.
	t.Logf("%d rollouts with %d writes: %d matched the model's first seed, and %d a later one",
		played.Load(), writes.Load(), atFirst.Load(), searched.Load())
}

// splice is a Chooser that takes a new seed at each write, so that a search can
// keep the part of a run that is right and draw the rest again.
type splice struct {
	ledger *ledger
	seeds  []sim.Seed // by the number of writes so far; the last serves the rest
}

func (s splice) seed() sim.Seed { return s.seeds[min(len(s.ledger.Writes), len(s.seeds)-1)] }

func (s splice) Pick(key uint64, n int) int { return s.seed().Pick(key, n) }

func (s splice) Between(key uint64, lo, hi time.Duration) time.Duration {
	return s.seed().Between(key, lo, hi)
}

// imitate looks for latencies with which the model gives want. It returns the
// closest outcome, and the number of tries.
func (r rollout) imitate(t testing.TB, want outcome) (closest outcome, tried int) {
	kept, agreed := make([]sim.Seed, len(want.Writes)+1), 0
	for tried < tries {
		tried++
		seeds := append([]sim.Seed{}, kept...)
		for i := max(agreed-tried%(backtrack+1), 0); i < len(seeds); i++ {
			seeds[i] = sim.Seed(tried)
		}
		l := newLedger()
		got := r.playOnModel(t, splice{l, seeds}, l)
		if cmp.Equal(want, got) {
			return got, tried
		}
		if n := commonPrefix(want.Writes, got.Writes); n >= agreed {
			closest, kept, agreed = got, seeds, n
		}
	}
	return closest, tried
}

func commonPrefix(a, b [][2]int) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}
