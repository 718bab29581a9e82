package report_test

import (
	"slices"
	"strings"
	"testing"

	"example.com/simrun/model"
	"example.com/simrun/model/present"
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
	scenario := present.Scenario(s, result, func(model.VariantResult) []string { return []string{"simrun", s.Name} })
	scenario.Source = string(source)
	return report.Report{Scenarios: []report.Scenario{scenario}}
}

func bundled(t *testing.T, name string) report.Report {
	t.Helper()
	source, _ := scenarios.Read(name)
	return simulate(t, source)
}

// Each bundled scenario's picture has no overlapping labels and names the
// invariant first broken in each variant, and its page lacks nothing.
func TestCatalogReadsWell(t *testing.T) {
	t.Parallel()
	for _, name := range scenarios.Names() {
		t.Run(name, func(t *testing.T) {
			r := bundled(t, name)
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
