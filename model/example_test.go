package model_test

import (
	"context"
	"fmt"
	"log"

	"example.com/simrun/model"
	"example.com/simrun/scenarios/spec"
)

func ExampleRun() {
	scenario, err := spec.Parse("late-api.yaml", []byte(`
apiVersion: simrun/v1
kind: Scenario
pods:
  - {name: web, node: node-1}
  - {name: log-agent, node: node-1, source: file}
steps:
  - {at: 30s, restart: kubelet/node-1}
  - {at: 30s, delay: kubelet/node-1/api, for: 25s}
variants:
  - {name: in 2014, era: before-2994}
  - {name: today}
`))
	if err != nil {
		log.Fatal(err)
	}
	result, err := model.Run(context.Background(), scenario, model.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, variant := range result.Variants {
		fmt.Printf("%s: ok is %t\n", variant.Name, variant.OK)
		for _, finding := range variant.Findings {
			fmt.Printf("  %s: %s\n", finding.Invariant, finding.Message)
		}
	}
	// Output:
	// in 2014: ok is false
	//   no-premature-kill: kubelet/node-1 killed pod/web, which was still wanted
	// today: ok is true
}
