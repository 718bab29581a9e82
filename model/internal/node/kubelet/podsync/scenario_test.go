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
	paths, err := filepath.Glob("testdata/*.yaml")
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
				for seed := range sim.Seed(s.Runs) {
					play(t, s, v, seed)
				}
			}
		})
	}
}

func play(t *testing.T, s *spec.Scenario, v spec.Variant, seed sim.Seed) {
	t.Helper()
	outcome := cluster.Play(t.Context(), s, cluster.Options{Settings: v.Settings(), Checks: v.Checks, Chooser: seed})
	var broken []spec.Invariant
	for _, f := range outcome.Findings {
		broken = append(broken, f.Invariant)
	}
	if outcome.Err != nil || !slices.Equal(slices.Compact(broken), v.Violates) {
		t.Fatalf("%s, seed %d: breaks %v, want %v: %v %v", v.Name, seed, broken, v.Violates, outcome.Findings, outcome.Err)
	}
}
