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

// BenchmarkGuided is explore's search on a stock build, with the shrinking of what it finds.
func BenchmarkGuided(b *testing.B) {
	forEach(b, func(b *testing.B, e *engine) {
		e.blind = true
		if f := find(b, e, guided()); f != nil {
			shrinkFinding(b, e, f)
		}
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

// find searches until it has a finding that is the mutant's, or returns nil. As in explore, only
// the first run to fail for a reason counts, so a flaw of Kubernetes' own can hide a mutant.
func find(b *testing.B, e *engine, trials search.Trials) (found *search.Failure) {
	stock, judged, began := newEngine(b, ""), 0, processorTime(syscall.RUSAGE_SELF)
	spent := func() time.Duration { return e.spent + processorTime(syscall.RUSAGE_SELF) - began }
	tally, err := search.Loop{Engine: e, Variant: latest, Trials: trials, Jobs: 1, Until: func(t *search.Tally) bool {
		for ; found == nil && judged < len(t.Failures); judged++ {
			if f := t.Failures[judged]; !stock.breaks(f.First.Scenario, f.Reason.Invariant) {
				found = f
			}
		}
		return found != nil || spent() > *budget
	}}.Run(b.Context())
	if err != nil {
		b.Fatal(err)
	}
	b.ReportMetric(float64(tally.Runs), "runs")
	b.ReportMetric(spent().Seconds(), "cpu-s")
	b.ReportMetric(0, "found")
	if found != nil {
		b.ReportMetric(1, "found")
	}
	return found
}

func shrinkFinding(b *testing.B, e *engine, f *search.Failure) {
	before, c := e.spent, f.Case(latest)
	c.Reader = []spec.Option{spec.ForRealEngine()}
	shrunk, ok := shrink.Shrink(b.Context(), e, c)
	if !ok {
		b.Fatalf("run %d does not replay", f.First.Number)
	}
	b.ReportMetric((e.spent - before).Seconds(), "shrink-cpu-s")
	b.ReportMetric(float64(len(shrunk.Scenario.Steps)), "steps")
	b.Logf("%s\n%s", f.Message, spec.Marshal(shrunk.Scenario))
	if newEngine(b, "").breaks(shrunk.Scenario, f.Reason.Invariant) {
		b.Log("shrinking made it into a flaw of the unchanged code")
		b.ReportMetric(0, "found")
	}
}
