package explore_test

import (
	"context"
	"encoding/json"
	"errors"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/benbjohnson/clock"

	"example.com/simrun/model/explore"
	"example.com/simrun/model/internal/seeded"
	"example.com/simrun/scenarios"
	"example.com/simrun/scenarios/spec"
)

func TestMain(m *testing.M) { seeded.Main(m, 200) }

func search(t testing.TB, o explore.Options) *explore.Result {
	t.Helper()
	seeded.Pace(t)
	result, err := explore.Search(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func asJSON(t *testing.T, r *explore.Result) string {
	t.Helper()
	text, err := json.Marshal(r)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func scenarioOf(t testing.TB, text string) *spec.Scenario {
	t.Helper()
	data, bundled := scenarios.Read(text)
	if !bundled {
		data = []byte("apiVersion: simrun/v1\nkind: Scenario\n" + text)
	}
	s, err := spec.Parse("test.yaml", data)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func killsOnly(t testing.TB, variant string) spec.Variant {
	v := variantOf(t, variant)
	v.Checks = kill
	return v
}

// Jobs and shards change how a search is spread, and nothing of what it finds.
func TestSearchIsTheSameHoweverItIsSpread(t *testing.T) {
	o := explore.Options{Variant: killsOnly(t, "sourcesReady=unchecked"), Seed: 3, Runs: 200, Jobs: 1}
	whole := search(t, o)
	found := whole.Findings
	if len(found) != 2 || found[0].Known != nil || found[0].Count < 2 || whole.Reached["fault.restart"] == 0 {
		t.Fatalf("want the open gate, met often, and one other cause: %s", asJSON(t, whole))
	}
	if known := found[1].Known; known == nil || known.Scenario != "readmission" {
		t.Errorf("want a rejection at readmission, which every release has: %s", asJSON(t, whole))
	}
	if o.Jobs = 4; asJSON(t, search(t, o)) != asJSON(t, whole) {
		t.Error("the result depends on Jobs")
	}
	var shards []*explore.Result
	for i := range 3 {
		o.Shard = explore.Shard{Index: 2 - i, Count: 3}
		shards = append(shards, new(explore.Result))
		if err := json.Unmarshal([]byte(asJSON(t, search(t, o))), shards[i]); err != nil {
			t.Fatal(err)
		}
	}
	if merged, err := explore.Merge(append(shards, shards[1])); err != nil || asJSON(t, merged) != asJSON(t, whole) {
		t.Errorf("merged with a duplicate: %v", err)
	}
	if _, err := explore.Merge(shards[1:]); err == nil || !strings.Contains(err.Error(), "2/3") {
		t.Errorf("a missing shard: %v", err)
	}
	o.Seed, o.Runs = 4, 3
	if _, err := explore.Merge(append(shards, search(t, o))); err == nil || !strings.Contains(err.Error(), "different searches") {
		t.Errorf("a stranger: %v", err)
	}
}

func TestSearchStopsByTheClock(t *testing.T) {
	mock := clock.NewMock()
	result := search(t, explore.Options{Variant: killsOnly(t, "modern"), For: 3 * time.Second, Jobs: 1, Clock: mock,
		Progress: func(int, int) { mock.Add(time.Second) }})
	if result.Runs != 96 {
		t.Errorf("made %d runs, want three reports' worth", result.Runs)
	}
}

func TestInterruptedSearchKeepsItsFindings(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	result, err := explore.Search(ctx, explore.Options{Variant: killsOnly(t, "before-812"), Runs: 1_000_000,
		Progress: func(_, findings int) {
			if findings > 0 {
				cancel()
			}
		}})
	if !errors.Is(err, context.Canceled) || len(result.Findings) == 0 {
		t.Fatalf("%v, %+v", err, result)
	}
	if !result.Findings[0].Unshrunk {
		t.Error("a finding that there was no time to shrink passes for shrunk")
	}
}

// Even modern kills pods under each fault that must be asked for, and the default
// search uses none of them.
func TestFaultsThatMustBeAskedFor(t *testing.T) {
	for _, name := range []string{"stale", "corrupt", "overcommit", "relabel"} {
		faults, err := explore.ParseFaults([]string{name})
		if result := search(t, explore.Options{Variant: killsOnly(t, "modern"), Runs: 400, Faults: faults}); err != nil || len(result.Findings) == 0 {
			t.Errorf("%s kills nothing: %v", name, err)
		}
	}
	reached := search(t, explore.Options{Variant: killsOnly(t, "modern"), Runs: 400}).Reached
	if reached["fault.drop"]+reached["fault.stale"]+reached["fault.corrupt"] > 0 {
		t.Errorf("reached %v", reached)
	}
	// With today's shapes, a new pod may not fit. Before them, only overcommit and relabel reject one.
	if n := search(t, explore.Options{Variant: killsOnly(t, "after-23141"), Runs: 400}).Reached["pod.rejected"]; n > 0 {
		t.Errorf("%d runs rejected a pod", n)
	}
}

func TestSearchOfAScenarioAddsOnlyFaults(t *testing.T) {
	base := scenarioOf(t, "pods: [{name: a, node: n}, {name: b, node: n, source: http}]\nsteps: [{at: 5s, set: pod/a, image: v2}]")
	result := search(t, explore.Options{Base: base, Variant: killsOnly(t, "before-2994"), Runs: 100})
	if len(result.Findings) == 0 || result.Reached["action.set"] != 100 || result.Reached["action.delete"]+result.Reached["action.create"] > 0 {
		t.Errorf("%s", asJSON(t, result))
	}
}

// body is a shrunk file from its duration on, without comments.
func body(text string) string {
	_, rest, _ := strings.Cut(text, "\nduration:")
	lines := strings.Split(strings.TrimSpace("duration:"+rest), "\n")
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "#") }), "\n")
}

func TestShrinkFindsTheMinimum(t *testing.T) {
	s := scenarioOf(t, `era: before-2994
nodes: [{name: node, count: 4, cpu: 8}]
pods:
  - {name: web, node: node-2, cpu: 1}
  - {name: db, node: node-3}
  - {name: agent, node: node-2, source: file, hostPort: 80}
deployments: [{name: shop, replicas: 2, nodeSelector: {no: where}}]
steps:
  - {at: 3300ms, set: pod/db, image: v2}
  - {at: 47123ms, restart: kubelet/node-2, for: 3700ms}
  - {at: 47123ms, delay: kubelet/node-2/api, for: 43s}
  - {at: 50s, crash: pod/db}
  - {at: 95s, outage: apiserver, for: 10s}
`)
	f, err := explore.Shrink(t.Context(), s, s.Variants[0])
	if err != nil {
		t.Fatal(err)
	}
	const want = `duration: 30s
runs: 20
era: before-2994
checks: [no-premature-kill]
nodes:
  - {name: node-2}
pods:
  - {name: web, node: node-2}
  - {name: agent, node: node-2, source: file}
steps:
  - {at: 10s, restart: kubelet/node-2}`
	if got := body(f.Scenario); got != want {
		t.Errorf("got:\n%s", got)
	}
}

// Without its edit the expectation would fail too, but for no good reason.
func TestShrinkKeepsWhatAnExpectationNeeds(t *testing.T) {
	s := scenarioOf(t, "gate-blocks-static-pod")
	f, err := explore.Shrink(t.Context(), s, s.Variants[0])
	if err != nil {
		t.Fatal(err)
	}
	for _, step := range []string{"outage:", "restart:", "set:", "expect:"} {
		if !strings.Contains(f.Scenario, step) {
			t.Errorf("%s is gone:\n%s", step, f.Scenario)
		}
	}
}

func TestShrinkOfACleanScenario(t *testing.T) {
	s := scenarioOf(t, "restart-race")
	if f, err := explore.Shrink(t.Context(), s, s.Variants[2]); f != nil || err != nil {
		t.Errorf("%+v, %v", f, err)
	}
}

// BenchmarkMillionRuns searches modern for a premature kill, and compares the live
// heap after nine tenths of the runs with that after one tenth.
func BenchmarkMillionRuns(b *testing.B) {
	const runs = 1_000_000
	live := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	for b.Loop() {
		var early, late float64
		result := search(b, explore.Options{Variant: killsOnly(b, "modern"), Seed: 1, Runs: runs, Progress: func(done, _ int) {
			switch done {
			case runs / 10:
				early = live()
			case runs - runs/10:
				late = live()
			}
		}})
		b.ReportMetric(float64(len(result.Findings)), "findings")
		b.ReportMetric(float64(result.Incomplete), "incomplete")
		b.ReportMetric(late/early, "x-early-heap")
	}
}

// BenchmarkTwoCores sets a search on two processors beside the same on one. They
// take several turns, so that a busy moment favours neither.
func BenchmarkTwoCores(b *testing.B) {
	timed := func(cores int) time.Duration {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		start := time.Now()
		search(b, explore.Options{Variant: killsOnly(b, "modern"), Seed: 1, Runs: 2048})
		return time.Since(start)
	}
	var one, two time.Duration
	for b.Loop() {
		for range 12 {
			one, two = one+timed(1), two+timed(2)
		}
	}
	b.ReportMetric(float64(one)/float64(two), "x-one-core")
}

// BenchmarkShrinking makes the default search in the eras of 2016 that have most to shrink.
func BenchmarkShrinking(b *testing.B) {
	for _, era := range []spec.Era{"before-21856", "before-39f0edc", "after-39f0edc", "before-22579"} {
		b.Run(string(era), func(b *testing.B) {
			for b.Loop() {
				result := search(b, explore.Options{Variant: spec.Variant{Name: "default", Era: era, Checks: spec.Invariants()}, Seed: 1, Jobs: 1})
				b.ReportMetric(float64(len(result.Findings)), "findings")
			}
		})
	}
}
