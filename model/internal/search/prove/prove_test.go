package prove

import (
	"context"
	"maps"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/internal/seeded"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

func TestMain(m *testing.M) { seeded.Main(m, 200) }

func proofSubject(t testing.TB, text string) *spec.Scenario {
	t.Helper()
	s, err := spec.Parse("prove.yaml", []byte("apiVersion: simrun/v1\nkind: Scenario\n"+text))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// toyEngine plays the same few steps, whatever the scenario.
type toyEngine func(cluster.Options) *cluster.Outcome

func (e toyEngine) Play(_ context.Context, _ *spec.Scenario, o cluster.Options) *cluster.Outcome {
	return e(o)
}

// endings is the digest of every run that a search completes.
func endings(ctx context.Context, engine cluster.Engine, s *spec.Scenario, delays int, prune bool) (map[uint64]bool, Result) {
	digests := map[uint64]bool{}
	p := &prover{Subject: Subject{Engine: engine, Scenario: s, Variant: s.Base}, bounds: Bounds{Delays: delays}, prune: prune}
	p.wanted = func(outcome *cluster.Outcome) bool {
		if outcome.Err == nil {
			digests[outcome.Digest] = true
		}
		return false
	}
	return digests, p.search(ctx)
}

// For a few independent steps, the search finds exactly the orders that some
// choice of times within their ranges gives.
func TestOrderingsAgreeWithBruteForce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var ranges []sim.Latency
		for range rapid.IntRange(2, 4).Draw(t, "steps") {
			lo := time.Duration(rapid.IntRange(0, 4).Draw(t, "min"))
			ranges = append(ranges, sim.Latency{Min: lo, Max: lo + time.Duration(rapid.IntRange(0, 4).Draw(t, "width"))})
		}
		var want []string
		var extend func(order string, now time.Duration)
		extend = func(order string, now time.Duration) {
			if len(order) == len(ranges) {
				want = append(want, order)
			}
			for i, r := range ranges {
				for at := max(now, r.Min); at <= r.Max && !slices.Contains([]byte(order), byte('a'+i)); at++ {
					extend(order+string(rune('a'+i)), at)
				}
			}
		}
		extend("", 0)
		slices.Sort(want)

		found := map[string]bool{}
		toy := toyEngine(func(o cluster.Options) *cluster.Outcome {
			k, order := sim.New(o.Chooser, nil), ""
			thread := k.Process("toy").Thread()
			for i, r := range ranges {
				thread.After(r, func() { order += string(rune('a' + i)) })
			}
			if !k.Run(time.Second, 100) {
				return &cluster.Outcome{Err: cluster.ErrAbandoned}
			}
			found[order] = true
			return &cluster.Outcome{}
		})
		endings(t.Context(), toy, &spec.Scenario{}, len(ranges)+1, true)
		if got := slices.Sorted(maps.Keys(found)); !slices.Equal(got, slices.Compact(want)) {
			t.Fatalf("%v: found %v, want %v", ranges, got, slices.Compact(want))
		}
	})
}

// Pruning saves runs and loses no outcome.
func TestPruningLosesNothing(t *testing.T) {
	for name, text := range map[string]string{
		"restart": `era: after-2994
pods: [{name: a, node: n}, {name: b, node: n, source: file}]
steps: [{at: 1s, restart: kubelet/n}, {at: 1s, delay: kubelet/n/*, for: 3s}]
duration: 5s`,
		"two nodes": `pods: [{name: a, node: m}, {name: b, node: n}]
steps: [{at: 1s, delete: pod/a, force: true}, {at: 1s, restart: kubelet/n}]
duration: 2s`,
		"controller": `replicaSets: [{name: web, replicas: 1}]
steps: [{at: 1s, set: rs/web, replicas: 0}]
duration: 1s`,
	} {
		t.Run(name, func(t *testing.T) {
			s := proofSubject(t, text)
			delays := 2
			if name == "controller" {
				delays = 1 // it has many more steps
			}
			all, brute := endings(t.Context(), cluster.Models{}, s, delays, false)
			some, pruned := endings(t.Context(), cluster.Models{}, s, delays, true)
			if !maps.Equal(all, some) || !pruned.Complete || pruned.Orderings >= brute.Orderings {
				t.Errorf("%d outcomes in %d runs; pruned, %d in %d", len(all), brute.Orderings, len(some), pruned.Orderings)
			}
		})
	}
}
