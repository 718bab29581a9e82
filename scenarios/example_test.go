package scenarios_test

import (
	"fmt"
	"log"
	"slices"

	"example.com/simrun/scenarios"
	"example.com/simrun/scenarios/spec"
)

func ExampleNames() {
	fmt.Println(slices.Contains(scenarios.Names(), "restart-race"))
	// Output: true
}

func ExampleRead() {
	file, found := scenarios.Read("restart-race")
	if !found {
		log.Fatal("no such scenario")
	}
	s, err := spec.Parse("restart-race.yaml", file)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(s.Name, s.Steps[0].Action.Verb())
	// Output: restart-race restart
}
