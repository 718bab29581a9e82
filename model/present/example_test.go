package present_test

import (
	"context"
	"log"
	"os"

	"example.com/simrun/model"
	"example.com/simrun/model/present"
	"example.com/simrun/report"
	"example.com/simrun/scenarios/spec"
)

// From a scenario to the text that the command prints. [report.Report.Save] would
// make a timeline of the same value.
func ExampleScenario() {
	scenario, err := spec.Parse("scale-up.yaml", []byte(`
apiVersion: simrun/v1
kind: Scenario
runs: 5
replicaSets: [web]
steps:
  - {at: 10s, set: rs/web, replicas: 3}
  - {at: 1m, expect: rs/web, ready: 3}
`))
	if err != nil {
		log.Fatal(err)
	}
	result, err := model.Run(context.Background(), scenario, model.Options{})
	if err != nil {
		log.Fatal(err)
	}
	replay := func(model.VariantResult) []string { return []string{"simrun", "scale-up.yaml"} }
	page := report.Report{Scenarios: []report.Scenario{present.Scenario(scenario, result, replay)}}
	err = page.Write(os.Stdout, report.Text)
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// ok  scale-up
	//
	//   ok  default (modern): no violation in 5 runs (Kubernetes 1.34)
}
