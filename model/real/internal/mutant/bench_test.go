package mutant

import (
	"flag"
	"syscall"
	"testing"
	"time"

	"example.com/simrun/model/internal/search"
	"example.com/simrun/model/internal/search/generate"
	"example.com/simrun/model/internal/search/guide"
	"example.com/simrun/model/internal/search/shrink"
	"example.com/simrun/scenarios/spec"
)

var (
	budget = flag.Duration("budget", 10*time.Minute, "the processor time after which the search for a mutant gives up")
	seed   = flag.Uint64("seed", 1, "that of the search")
)

// kinds is what explore generates for the real engine, given no file. It checks all invariants.
var kinds = generate.Options{Shape: generate.AnyToday, Faults: generate.Healthy(), Real: true}

func guided() search.Trials {
	return guide.Trials(guide.Search{Seed: *seed, Kinds: kinds, Variant: latest, Jobs: 1})
}

// BenchmarkGuided is explore's search on a stock build.
func BenchmarkGuided(b *testing.B) {
	forEach(b, func(b *testing.B, e *engine) {
		e.blind = true
		find(b, e, guided())
	})
}

// BenchmarkCovered is explore's search on a build with coverage counters.
func BenchmarkCovered(b *testing.B) {
	forEach(b, func(b *testing.B, e *engine) { find(b, e, guided()) })
}

// BenchmarkPlain takes the generator's scenarios as they come.
func BenchmarkPlain(b *testing.B) {
	forEach(b, func(b *testing.B, e *engine) { find(b, e, search.Trials{Random: search.Generated(*seed, kinds)}) })
}

func forEach(b *testing.B, measure func(*testing.B, *engine)) {
	for i, m := range all(b) {
		b.Run([]string{"tuning/", "held-out/"}[i%2]+m.Name, func(b *testing.B) {
			measure(b, newEngine(b, m.Name))
			b.ReportMetric(0, "ns/op")
		})
	}
}

// find searches until it has a finding that is the mutant's. As in explore, only the first run
// to fail for a reason counts, so a flaw of Kubernetes' own can hide a mutant.
func find(b *testing.B, e *engine, trials search.Trials) {
	found, judged, began := 0.0, 0, processorTime(syscall.RUSAGE_SELF)
	spent := func() time.Duration { return e.spent + processorTime(syscall.RUSAGE_SELF) - began }
	tally, err := search.Loop{Engine: e, Variant: latest, Trials: trials, Jobs: 1, Until: func(t *search.Tally) bool {
		for ; found == 0 && judged < len(t.Failures); judged++ {
			if isTheMutants(b, e.mutant, t.Failures[judged]) {
				found = 1
			}
		}
		return found > 0 || spent() > *budget
	}}.Run(b.Context())
	if err != nil {
		b.Fatal(err)
	}
	b.ReportMetric(float64(tally.Runs), "runs")
	b.ReportMetric(spent().Seconds(), "cpu-s")
	b.ReportMetric(found, "found")
}

// isTheMutants reports whether the unchanged code passes a failure's scenario, and then all the
// runs of its shrunk form. A rare flaw of Kubernetes shows only in those.
func isTheMutants(b *testing.B, mutant string, f *search.Failure) bool {
	mutated, stock, c := newEngine(b, mutant), newEngine(b, ""), f.Case(latest)
	if stock.breaks(c.Scenario, f.Reason.Invariant) {
		return false
	}
	c.Reader = []spec.Option{spec.ForRealEngine()}
	shrunk, ok := shrink.Shrink(b.Context(), mutated, c)
	if !ok {
		b.Fatalf("run %d does not replay", f.First.Number)
	}
	if stock.breaks(shrunk.Scenario, f.Reason.Invariant) {
		return false
	}
	b.ReportMetric(mutated.spent.Seconds(), "shrink-cpu-s")
	b.ReportMetric(float64(len(shrunk.Scenario.Steps)), "steps")
	b.Logf("%s\n%s", f.Message, spec.Marshal(shrunk.Scenario))
	return true
}
