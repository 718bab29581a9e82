package mutant

import (
	"context"
	"flag"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"example.com/simrun/model/internal/child"
	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

var planted = flag.String("planted", "", "the `path` of a simrun-real that has the mutants in it")

var latest = spec.Variant{Name: "default", Era: "1.37", Checks: spec.KnownInvariants()}

// engine is the planted build with one mutant switched on, or none. It makes one run at a time.
type engine struct {
	cluster.Outside
	tb     testing.TB
	mutant string
	// blind hides the coverage counters, which a stock build lacks.
	blind bool
	// spent is the processor time of its runs.
	spent time.Duration
}

// run is one that was made.
type run struct {
	outcome *cluster.Outcome
	events  []sim.Event
	took    time.Duration
	// asked is the mutants whose switch it read.
	asked []string
}

// unchanged has runs of the unchanged code. Each stands for the same run of any mutant that it
// never asked about, and is charged in full each time.
var unchanged = map[string]run{}

func newEngine(tb testing.TB, mutant string) *engine {
	tb.Helper()
	if *planted == "" {
		tb.Skip("it needs a build of its own: make -C model/real mutants")
	}
	debug.SetGCPercent(100) // The overlaid runtime would never collect.
	tb.Setenv(child.Variable, *planted)
	tb.Setenv(askedVariable, filepath.Join(tb.TempDir(), "asked"))
	found, err := child.Find()
	if err != nil {
		tb.Fatal(err)
	}
	bound, err := found.Bind(latest, nil)
	if err != nil {
		tb.Fatal(err)
	}
	return &engine{Outside: bound.Engine.(cluster.Outside), tb: tb, mutant: mutant}
}

func (e *engine) Play(ctx context.Context, s *spec.Scenario, o cluster.Options) *cluster.Outcome {
	key := fmt.Sprint(string(spec.Marshal(s)), o.Chooser, o.Checks)
	r, made := unchanged[key]
	if !made || slices.Contains(r.asked, e.mutant) {
		r = e.make(ctx, s, o)
	}
	if !slices.Contains(r.asked, e.mutant) {
		unchanged[key] = r
	}
	e.spent += r.took
	for _, event := range r.events {
		o.Observe(event)
	}
	outcome := *r.outcome
	if e.blind {
		outcome.Elsewhere.Coverage = nil
	}
	return &outcome
}

func (e *engine) make(ctx context.Context, s *spec.Scenario, o cluster.Options) (r run) {
	e.tb.Setenv(onVariable, e.mutant)
	err := os.WriteFile(os.Getenv(askedVariable), nil, 0o600)
	if err != nil {
		e.tb.Fatal(err)
	}
	o.Observe = func(event sim.Event) { r.events = append(r.events, event) }
	before := processorTime(syscall.RUSAGE_CHILDREN)
	r.outcome = e.Outside.Play(ctx, s, o)
	r.took = processorTime(syscall.RUSAGE_CHILDREN) - before
	asked, err := os.ReadFile(os.Getenv(askedVariable))
	if err != nil {
		e.tb.Fatal(err)
	}
	r.asked = strings.Fields(string(asked))
	return r
}

func processorTime(who int) time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(who, &usage) // It fails only for an unknown who.
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// findings yields the invariants that a scenario breaks, with each of its seeds, and a few at least.
func (e *engine) findings(s *spec.Scenario) iter.Seq[spec.Invariant] {
	const fewest = 5
	return func(yield func(spec.Invariant) bool) {
		for i := range uint64(max(s.Runs, fewest)) {
			outcome := e.Play(e.tb.Context(), s, cluster.Options{
				Settings: latest.Settings(), Checks: latest.Checks, Chooser: sim.Seed(s.Seed + i), Observe: func(sim.Event) {},
			})
			if outcome.Err != nil {
				e.tb.Logf("no verdict: %v", outcome.Err)
			}
			for _, f := range outcome.Findings {
				if !yield(f.Invariant) {
					return
				}
			}
		}
	}
}

// alone lists the invariants that a scenario breaks on this engine, and not on another.
func (e *engine) alone(other *engine, s *spec.Scenario) []spec.Invariant {
	return slices.DeleteFunc(slices.Compact(slices.Sorted(e.findings(s))), func(i spec.Invariant) bool { return other.breaks(s, i) })
}

func (e *engine) breaks(s *spec.Scenario, invariant spec.Invariant) bool {
	for broken := range e.findings(s) {
		if broken == invariant {
			return true
		}
	}
	return false
}
