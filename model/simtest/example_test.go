package simtest_test

import (
	"fmt"

	"example.com/simrun/model/simtest"
	"example.com/simrun/scenarios/spec"
)

// A test gives the generator to [simtest.Check]. Drawing from it shows what would run.
func ExampleScenarios() {
	scenarios := simtest.Scenarios(simtest.Config{
		Era:    "before-2994",
		Checks: []spec.Invariant{spec.NoPrematureKill},
		Faults: []string{"restart", "delay"},
	})
	variant := scenarios.Example(1).Variants[0]
	fmt.Println(variant.Era, variant.Checks)
	// Output: before-2994 [no-premature-kill]
}
