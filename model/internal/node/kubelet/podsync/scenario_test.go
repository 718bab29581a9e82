package podsync_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// Each file holds on the real engine too: simrun --engine real testdata/*.yaml.
func TestScenarios(t *testing.T) {
	eachVariant(t, "testdata/*.yaml", func(t *testing.T, s *spec.Scenario, v spec.Variant) {
		for seed := range sim.Seed(s.Runs) {
			broken, outcome := play(t, s, v, seed)
			if !slices.Equal(broken, v.Violates) {
				t.Fatalf("%s, seed %d: breaks %v, want %v: %v", v.Name, seed, broken, v.Violates, outcome.Findings)
			}
		}
	})
}

// Each file expects one outcome of a race. On both engines some runs have it, and some do not.
func TestRaces(t *testing.T) {
	eachVariant(t, "testdata/races/*.yaml", func(t *testing.T, s *spec.Scenario, v spec.Variant) {
		met := 0
		for seed := range sim.Seed(s.Runs) {
			if broken, _ := play(t, s, v, seed); len(broken) == 0 {
				met++
			}
		}
		if met == 0 || met == s.Runs {
			t.Errorf("%s: holds in %d of %d runs", v.Name, met, s.Runs)
		}
	})
}

func eachVariant(t *testing.T, pattern string, test func(*testing.T, *spec.Scenario, spec.Variant)) {
	paths, err := filepath.Glob(pattern)
	if err != nil || len(paths) == 0 {
		t.Fatal(paths, err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			s, err := spec.Parse(path, text)
			if err != nil {
				t.Fatal(err)
			}
			for _, v := range s.Variants {
				test(t, s, v)
			}
		})
	}
}

func play(t *testing.T, s *spec.Scenario, v spec.Variant, seed sim.Seed) (broken []spec.Invariant, _ *cluster.Outcome) {
	t.Helper()
	outcome := cluster.Play(t.Context(), s, cluster.Options{Settings: v.Settings(), Checks: v.Checks, Chooser: seed})
	if outcome.Err != nil {
		t.Fatalf("%s, seed %d: %v", v.Name, seed, outcome.Err)
	}
	for _, f := range outcome.Findings {
		broken = append(broken, f.Invariant)
	}
	return slices.Compact(broken), outcome
}
