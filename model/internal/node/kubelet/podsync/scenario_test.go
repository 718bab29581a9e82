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

// The kubelet hears of the pod just before a housekeeping tick. If that comes during the GET
// of the status write, the phase need not wait for the status tick.
const rejectedBeforeCleanup = `
apiVersion: simrun/v1
kind: Scenario
era: latest
nodes: [{name: node-1, sources: [api]}]
steps:
  - {at: 10s, pause: kubelet/node-1/api, for: 5s}
  - {at: 10s, restart: kubelet/node-1, for: 1s}
  - {at: 10s, create: pod/web, node: node-1, nodeSelector: {zone: b}}
  - {at: 17s, expect: pod/web, phase: Failed}
`

func TestARejectionRacesWithTheFirstCleanup(t *testing.T) {
	const runs = 100
	s, err := spec.Parse("test.yaml", []byte(rejectedBeforeCleanup))
	if err != nil {
		t.Fatal(err)
	}
	early := 0
	for seed := range sim.Seed(runs) {
		outcome := cluster.Play(t.Context(), s, cluster.Options{Settings: s.Base.Settings(), Checks: []spec.Invariant{spec.Expectation}, Chooser: seed})
		if outcome.Err != nil {
			t.Fatal(outcome.Err)
		}
		if len(outcome.Findings) == 0 {
			early++
		}
	}
	if early == 0 || early == runs {
		t.Errorf("the phase is written at once in %d of %d runs", early, runs)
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
