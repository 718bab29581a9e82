package explore_test

import (
	"context"
	"fmt"
	"log"

	"example.com/simrun/model/explore"
	"example.com/simrun/scenarios/spec"
)

// Search adds actions and faults to a cluster. Each finding's Scenario is a small
// file that fails in the same way.
func ExampleSearch() {
	cluster, err := spec.Parse("cluster.yaml", []byte(`
apiVersion: simrun/v1
kind: Scenario
services: [shop]
`))
	if err != nil {
		log.Fatal(err)
	}
	result, err := explore.Search(context.Background(), explore.Options{
		Base:    cluster,
		Variant: spec.Variant{Era: "after-129568", Checks: []spec.Invariant{spec.NoLeak}},
		Runs:    200,
	})
	if err != nil {
		log.Fatal(err)
	}
	finding := result.Findings[0]
	fmt.Println(finding.Invariant, "breaks, unless", finding.PreventedBy)
	// Output: no-leak breaks, unless [balancerCleanup=finalizer]
}

// History finds the upstream change that mended a race.
func ExampleHistory() {
	scenario, err := spec.Load("../../scenarios/restart-race.yaml")
	if err != nil {
		log.Fatal(err)
	}
	history, err := explore.History(context.Background(), scenario, scenario.Base, explore.HistoryOptions{})
	if err != nil {
		log.Fatal(err)
	}
	for _, flip := range history.Flips {
		fmt.Println(flip.Change, "mends", flip.Mends, "with", flip.Sets)
	}
	// Output: 2994 mends [no-premature-kill] with [sourcesReady=config-seen]
}

// Prove tries every ordering within its bounds, and stops at the first that fails.
func ExampleProve() {
	scenario, err := spec.Load("../../scenarios/split-first-batch.yaml")
	if err != nil {
		log.Fatal(err)
	}
	for _, variant := range scenario.Variants[:2] {
		proof, err := explore.Prove(context.Background(), scenario, variant, explore.Bounds{Delays: 1})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s: %d found, complete is %t\n", variant.Era, len(proof.Findings), proof.Complete)
	}
	// Output:
	// before-23141: 1 found, complete is false
	// after-23141: 0 found, complete is true
}
