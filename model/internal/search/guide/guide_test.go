package guide

import (
	"context"
	"slices"
	"sync"
	"testing"

	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/internal/search"
	"example.com/simrun/model/internal/search/generate"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

func searchOf(onReal bool) Search {
	return Search{
		Seed: 1, Variant: spec.Variant{Era: "1.37", Checks: spec.Invariants()},
		Kinds: generate.Options{Shape: generate.AnyToday, Faults: generate.Healthy(), Real: onReal},
	}
}

// recorder is an engine of the models that notes what it plays, and what that does.
type recorder struct {
	// coverage, unless nil, makes up the blocks that a run reaches.
	coverage func(*spec.Scenario) []uint32

	mu        sync.Mutex
	scenarios []string
	marks     map[mark]bool
}

func (r *recorder) Play(ctx context.Context, s *spec.Scenario, o cluster.Options) *cluster.Outcome {
	did, observe := &behaviour{}, o.Observe
	o.Observe = func(e sim.Event) { did.Observe(e); observe(e) }
	outcome := cluster.Play(ctx, s, o)
	if r.coverage != nil {
		outcome.Elsewhere.Coverage = r.coverage(s)
	}
	text := string(spec.Marshal(s))
	r.mu.Lock()
	defer r.mu.Unlock()
	r.scenarios = append(r.scenarios, text)
	for _, m := range did.marks {
		r.marks[m] = true
	}
	return outcome
}

// play makes every stride-th run below end, from each first in turn.
func (r *recorder) play(tb testing.TB, s Search, trials func(Search) search.Trials, stride, end int) *recorder {
	tb.Helper()
	r.marks = map[mark]bool{}
	for first := range stride {
		_, err := search.Loop{Engine: r, Variant: s.Variant, Trials: trials(s), Jobs: s.Jobs, First: first, Stride: stride, End: end}.Run(tb.Context())
		if err != nil {
			tb.Fatal(err)
		}
	}
	slices.Sort(r.scenarios)
	return r
}

func plain(s Search) search.Trials { return search.Trials{Random: search.Generated(s.Seed, s.Kinds)} }

func TestTheModelsPlayTheSameTrialsHoweverTheyAreSpread(t *testing.T) {
	const runs = firstGeneration + 100
	s := Search{Seed: 1, Variant: spec.Variant{Era: spec.Modern}, Kinds: generate.Options{Shape: generate.BarePods, Faults: generate.Healthy()}, Jobs: 1}
	whole := new(recorder).play(t, s, Trials, 1, runs)
	s.Jobs = 3
	if shards := new(recorder).play(t, s, Trials, 2, runs); !slices.Equal(whole.scenarios, shards.scenarios) {
		t.Error("two shards with three jobs each played other scenarios than one job did")
	}
	fresh := map[string]bool{}
	for n := range runs {
		fresh[string(spec.Marshal(plain(s).At(n).Scenario))] = true
	}
	varied := slices.DeleteFunc(whole.scenarios, func(text string) bool { return fresh[text] })
	if len(varied) == 0 {
		t.Error("no trial was varied")
	}
	for _, text := range varied {
		if _, err := spec.Parse("varied.yaml", []byte(text)); err != nil {
			t.Errorf("%v\n%s", err, text)
		}
	}
}

func TestScoutedTrialsDoMoreThanPlainOnes(t *testing.T) {
	s := searchOf(true)
	scouted, unscouted := new(recorder).play(t, s, Trials, 1, batch), new(recorder).play(t, s, plain, 1, batch)
	if len(scouted.marks) <= len(unscouted.marks) {
		t.Errorf("%d pairs of events, beside %d", len(scouted.marks), len(unscouted.marks))
	}
}

func TestScoutingFollowsCoverageButNotJobs(t *testing.T) {
	const runs = batch + 8
	bySeed := func(s *spec.Scenario) []uint32 { return []uint32{uint32(s.Seed)} }
	played := func(jobs int, coverage func(*spec.Scenario) []uint32) []string {
		s := searchOf(true)
		s.Jobs = jobs
		return (&recorder{coverage: coverage}).play(t, s, Trials, 1, runs).scenarios
	}
	covered := played(1, bySeed)
	if !slices.Equal(covered, played(3, bySeed)) {
		t.Error("three jobs played other scenarios than one")
	}
	if slices.Equal(covered, played(0, nil)) {
		t.Error("new coverage changed no later trial")
	}
}

func TestSortOf(t *testing.T) {
	for name, want := range map[string][2]string{
		"pod/web-1":               {"pod/web-1", "pod"},
		"kubelet/node-2":          {"kubelet/node-2", "kubelet/"},
		"kubelet/node-2/api":      {"kubelet/node-2", "kubelet/api"},
		"job-controller/pods":     {"job-controller", "job-controller/pods"},
		"controller-manager/pods": {"controller-manager", "controller-manager/pods"},
	} {
		if lane, sort := sortOf(name); [2]string{lane, sort} != want {
			t.Errorf("%s: got %q and %q, want %q", name, lane, sort, want)
		}
	}
}

// BenchmarkPairs reports how many more pairs of events a guided search of the models meets
// than a plain one.
func BenchmarkPairs(b *testing.B) {
	const runs = 20_000
	for b.Loop() {
		s := searchOf(false)
		guided, unguided := new(recorder).play(b, s, Trials, 1, runs), new(recorder).play(b, s, plain, 1, runs)
		b.ReportMetric(float64(len(guided.marks)), "pairs")
		b.ReportMetric(float64(len(guided.marks))/float64(len(unguided.marks)), "x-plain")
	}
}
