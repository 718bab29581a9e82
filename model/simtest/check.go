package simtest

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"pgregory.net/rapid"

	"example.com/simrun/model"
	"example.com/simrun/model/explore"
	"example.com/simrun/model/internal/search/failure"
	"example.com/simrun/scenarios/spec"
)

// Property is a test of one's own on a run that kept its invariants.
type Property func(*rapid.T, *spec.Scenario, model.VariantResult)

// Load reads a scenario file or Kubernetes manifests, or fails t.
func Load(t testing.TB, path string) *spec.Scenario {
	t.Helper()
	s, err := spec.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// Check runs generated scenarios, and fails t if one breaks an invariant or a
// property. The failure is shrunk and told, and saved as a scenario file and a
// timeline in $SIMRUN_FAILURES, by default testdata/simrun. The -rapid flags set
// the number of scenarios and the seed.
func Check(t testing.TB, scenarios *rapid.Generator[*spec.Scenario], properties ...Property) {
	t.Helper()
	// rapid ends on its smallest failure, and then stops the test.
	var failing *spec.Scenario
	defer func() {
		if failing != nil {
			explain(t, shrunk(t.Context(), failing))
		}
	}()
	quiet := rapid.Custom(func(t *rapid.T) brief { return brief{scenarios.Draw(t, "scenario")} })
	rapid.Check(t, func(rt *rapid.T) {
		s, passed := quiet.Draw(rt, "scenario").Scenario, false
		defer func() {
			if !passed || rt.Failed() {
				failing = s
			}
		}()
		for _, v := range run(rt.Context(), rt, s, model.Options{Jobs: 1}).Variants {
			if !v.OK {
				rt.Fatalf("broke %v %s", v.Violated, v.Incomplete)
			}
			for _, property := range properties {
				property(rt, s, v)
			}
		}
		passed = true
	})
	if !t.Failed() {
		failing = nil // a property skipped it
	}
}

// brief keeps rapid from logging a whole scenario as Go syntax.
type brief struct{ *spec.Scenario }

func (b brief) GoString() string { return fmt.Sprintf("a scenario of %d steps", len(b.Steps)) }

// Run runs one scenario, and fails t as [Check] does unless every variant is ok.
func Run(t testing.TB, s *spec.Scenario) *model.Result {
	t.Helper()
	result := run(t.Context(), t, s, model.Options{})
	if !result.OK {
		explain(t, s)
		t.FailNow()
	}
	return result
}

func run(ctx context.Context, t rapid.TB, s *spec.Scenario, options model.Options) *model.Result {
	t.Helper()
	result, err := model.Run(ctx, s, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// shrunk is the least scenario that fails as s does, or s if no invariant breaks.
func shrunk(ctx context.Context, s *spec.Scenario) *spec.Scenario {
	result, err := model.Run(ctx, s, model.Options{})
	if err != nil || result.OK {
		return s
	}
	finding, err := explore.Shrink(ctx, s, s.Variants[0])
	if err != nil || finding == nil {
		return s
	}
	smaller, err := spec.Parse("shrunk.yaml", []byte(finding.Scenario))
	if err != nil {
		return s
	}
	return smaller
}

var unsafeInName = regexp.MustCompile(`[^\w.-]+`)

func explain(t testing.TB, s *spec.Scenario) {
	t.Helper()
	folder := cmp.Or(os.Getenv("SIMRUN_FAILURES"), filepath.Join("testdata", "simrun"))
	stem := filepath.Join(folder, unsafeInName.ReplaceAllString(t.Name(), "_"))
	result := run(t.Context(), t, s, model.Options{Record: true, Diagnose: true})
	f := failure.Failure{
		Scenario: s, Result: result, Source: spec.Marshal(s),
		File: stem + ".yaml", Timeline: stem + ".svg", Replay: []string{"simrun", stem + ".yaml"},
	}
	t.Errorf("%s", f.Save(fmt.Sprintf("saved as %s, with its timeline in %s", f.File, f.Timeline)))
}
