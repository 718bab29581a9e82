package simtest_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/simrun/model"
	"example.com/simrun/model/internal/seeded"
	"example.com/simrun/model/simtest"
	"example.com/simrun/scenarios/spec"
)

func TestMain(m *testing.M) { seeded.Main(m, 200) }

// spy stands in for a test that is meant to fail.
type spy struct {
	testing.TB
	failed bool
	output strings.Builder
}

func (s *spy) Failed() bool { return s.failed }
func (s *spy) Fail()        { s.failed = true }
func (s *spy) FailNow()     { s.failed = true; runtime.Goexit() }

func (s *spy) Logf(string, ...any) {}

func (s *spy) Errorf(format string, args ...any) {
	s.failed = true
	fmt.Fprintf(&s.output, format, args...)
}

// failure runs a test that must fail, and returns what it said and saved.
func failure(t *testing.T, test func(testing.TB)) (output string, saved *spec.Scenario) {
	folder := t.TempDir()
	t.Setenv("SIMRUN_FAILURES", folder)
	if err := flag.Set("rapid.shrinktime", "1s"); err != nil {
		t.Fatal(err)
	}
	s, done := &spy{TB: t}, make(chan struct{})
	go func() {
		defer close(done)
		test(s)
	}()
	<-done
	if !s.failed {
		t.Fatal("the test passed")
	}
	stem := filepath.Join(folder, t.Name())
	if svg, err := os.ReadFile(stem + ".svg"); err != nil || !strings.Contains(string(svg), "<svg") {
		t.Errorf("no timeline: %v", err)
	}
	return s.output.String(), simtest.Load(t, stem+".yaml")
}

func TestBrokenInvariantLeavesAShrunkFile(t *testing.T) {
	output, saved := failure(t, func(t testing.TB) {
		simtest.Check(t, simtest.Scenarios(simtest.Config{NodesOnly: true, Era: "before-812", Checks: []spec.Invariant{spec.NoPrematureKill}}))
	})
	if !strings.Contains(output, "which was still wanted") || len(saved.Steps) != 1 {
		t.Errorf("%d steps, told as:\n%s", len(saved.Steps), output)
	}
	if result, err := model.Run(t.Context(), saved, model.Options{}); err != nil || result.OK {
		t.Errorf("the saved file does not fail: %v", err)
	}
}

func TestBrokenPropertyLeavesItsScenario(t *testing.T) {
	restarted := func(v model.VariantResult) bool { return v.Objects["pod/api"].Starts > 1 }
	_, saved := failure(t, func(t testing.TB) {
		simtest.Check(t, simtest.Scenarios(simtest.Config{NodesOnly: true, Faults: []string{"crash"}}),
			func(t *rapid.T, _ *spec.Scenario, v model.VariantResult) {
				if restarted(v) {
					t.Fatal("restarted")
				}
			})
	})
	if !restarted(simtest.Run(t, saved).Variants[0]) {
		t.Errorf("the saved file does not show it:\n%s", spec.Marshal(saved))
	}
}

func TestMisspeltConfigPanics(t *testing.T) {
	defer func() {
		if r := fmt.Sprint(recover()); !strings.Contains(r, `"restart"`) {
			t.Errorf("recovered %s", r)
		}
	}()
	simtest.Scenarios(simtest.Config{Faults: []string{"restrat"}})
}
