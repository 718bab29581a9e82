package report_test

import (
	"slices"
	"strings"
	"testing"

	"example.com/simrun/model"
	"example.com/simrun/report"
	"example.com/simrun/scenarios"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// simulate reports on a scenario, with a trace of every variant.
func simulate(t *testing.T, source []byte) report.Report {
	t.Helper()
	s, err := spec.Parse("test.yaml", source)
	if err != nil {
		t.Fatal(err)
	}
	result, err := model.Run(t.Context(), s, model.Options{Record: true})
	if err != nil {
		t.Fatal(err)
	}
	scenario := report.Scenario{Name: s.Name, Description: s.Description, Source: string(source)}
	for _, v := range result.Variants {
		variant := report.Variant{
			Name: v.Name, Era: string(v.Era), OK: v.OK, Runs: v.Runs, Violated: map[string]int{}, Incomplete: v.Incomplete,
			Warnings: v.Warnings, Seed: v.Seed, Trace: v.Trace, Replay: []string{"simrun", s.Name, "--variant", v.Name},
		}
		for _, invariant := range v.Expected {
			variant.Expected = append(variant.Expected, string(invariant))
		}
		for invariant, runs := range v.Violated {
			variant.Violated[string(invariant)] = runs
		}
		scenario.Variants = append(scenario.Variants, variant)
	}
	return report.Report{Scenarios: []report.Scenario{scenario}}
}

// Each bundled scenario's picture has no overlapping labels and names the
// invariant first broken in each variant, and its page lacks nothing.
func TestCatalogReadsWell(t *testing.T) {
	for _, name := range scenarios.Names() {
		t.Run(name, func(t *testing.T) {
			source, _ := scenarios.Read(name)
			r := simulate(t, source)
			labels := strings.Join(labelsOf(t, render(t, r, report.SVG)), " ")
			for _, v := range r.Scenarios[0].Variants {
				i := slices.IndexFunc(v.Trace.Events, func(e sim.Event) bool { return e.Kind == sim.Violation })
				if i >= 0 && !strings.Contains(labels, "["+v.Trace.Events[i].Note.(sim.Finding).Invariant+"]") {
					t.Errorf("the picture does not tell of %+v", v.Trace.Events[i])
				}
			}
			if strings.Contains(render(t, r, report.HTML), "it leaves out") {
				t.Error("the page leaves something out")
			}
		})
	}
}
