package explore_test

import (
	"slices"
	"strings"
	"testing"

	"example.com/simrun/model"
	"example.com/simrun/model/explore"
	"example.com/simrun/scenarios/spec"
)

const (
	rediscoveryRuns  = 5000
	rediscoverySteps = 5
)

// bug is a known upstream bug: where to look for it, and the setting that is it.
type bug struct {
	// broken is an era, or KEY=VALUE on top of modern; fixed is an era.
	broken, fixed string
	setting       string
	invariants    []spec.Invariant
}

var (
	kill     = []spec.Invariant{spec.NoPrematureKill}
	stuck    = []spec.Invariant{spec.Converges, spec.NoStall}
	miscount = []spec.Invariant{spec.NoExcessDelete, spec.NoSurplusPods}

	bugs = []bug{
		{"sourcesReady=unchecked", "modern", "sourcesReady", kill},
		{"sourcesReady=config-seen", "modern", "sourcesReady", kill},
		{"firstBatch=split", "modern", "firstBatch", kill},
		{"emptySource=merged", "modern", "emptySource", stuck},
		{"tombstone=key-only", "modern", "tombstone", stuck},
		{"cacheSync=skip", "modern", "cacheSync", miscount},
		{"queue=delta-fifo-2015", "modern", "queue", append(stuck, spec.CachesConverge)},
		{"before-812", "after-812", "syncLoop", kill},
		{"before-21856", "after-21856", "expectationsStore", miscount},
		{"before-39f0edc", "after-39f0edc", "deploymentExpectations", stuck},
		{"after-39f0edc", "after-22138", "expectationsTimeout", miscount},
		{"before-22579", "after-22579", "deleteTracking", miscount},
	}
)

func variantOf(t testing.TB, text string) spec.Variant {
	t.Helper()
	key, value, isSetting := strings.Cut(text, "=")
	if !isSetting {
		return spec.Variant{Name: text, Era: spec.Era(text), Checks: spec.Invariants()}
	}
	o, err := spec.ParseOverride(key, value)
	if err != nil {
		t.Fatal(err)
	}
	return spec.Variant{Name: text, Era: spec.Modern, Overrides: []spec.Override{o}, Checks: spec.Invariants()}
}

// rediscover tries short searches first, since most bugs need no more.
func rediscover(t testing.TB, b bug, seed uint64) (explore.Finding, bool) {
	t.Helper()
	for _, runs := range []int{200, 1000, rediscoveryRuns} {
		if f, found := searchFor(t, b, seed, runs); found {
			return f, true
		}
	}
	return explore.Finding{}, false
}

// searchFor searches blind, with every check on. The bug counts as found if a
// short finding names its setting as a cure, and passes once the fix is applied.
func searchFor(t testing.TB, b bug, seed uint64, runs int) (explore.Finding, bool) {
	t.Helper()
	for _, f := range search(t, explore.Options{Variant: variantOf(t, b.broken), Seed: seed, Runs: runs}).Findings {
		cures := slices.ContainsFunc(f.PreventedBy, func(cure string) bool { return strings.HasPrefix(cure, b.setting+"=") })
		if !cures || f.Steps > rediscoverySteps || !slices.Contains(b.invariants, f.Invariant) {
			continue
		}
		s, err := spec.Parse("shrunk.yaml", []byte(f.Scenario))
		if err != nil {
			t.Fatal(err)
		}
		s.Variants[0].Era, s.Variants[0].Overrides = spec.Era(b.fixed), nil
		if fixed, err := model.Run(t.Context(), s, model.Options{}); err == nil && fixed.OK {
			return f, true
		}
	}
	return explore.Finding{}, false
}

func TestRediscovery(t *testing.T) {
	for _, b := range bugs {
		t.Run(b.broken, func(t *testing.T) {
			f, found := rediscover(t, b, 1)
			if !found {
				t.Fatalf("not found in %d runs", rediscoveryRuns)
			}
			t.Logf("first in run %d, shrunk to %d steps", f.FirstRun, f.Steps)
		})
	}
}

// BenchmarkRediscovery reports for how many of ten starting seeds each bug is
// found, and the latest first run and the most steps among them.
func BenchmarkRediscovery(b *testing.B) {
	const seeds = 10
	for _, bug := range bugs {
		b.Run(bug.broken, func(b *testing.B) {
			var found, latest, steps int
			for b.Loop() {
				found = 0
				for seed := range uint64(seeds) {
					if f, ok := rediscover(b, bug, seed+1); ok {
						found, latest, steps = found+1, max(latest, f.FirstRun), max(steps, f.Steps)
					}
				}
			}
			b.ReportMetric(float64(found), "seeds-of-10")
			b.ReportMetric(float64(latest), "worst-first-run")
			b.ReportMetric(float64(steps), "worst-steps")
		})
	}
}
