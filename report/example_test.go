package report_test

import (
	"fmt"
	"log"
	"os"
	"time"

	"example.com/simrun/report"
	"example.com/simrun/sim"
)

// A report needs only a trace, so it can tell the story of any model on the kernel.
func ExampleReport_Write() {
	trace := &sim.Trace{End: time.Minute, Events: []sim.Event{
		{ID: 1, At: 10 * time.Second, Kind: "lease.expired", Actor: "store", Object: "lease/db", Note: sim.Text("lets lease/db expire")},
		{ID: 2, Cause: 1, At: 12 * time.Second, Kind: sim.Violation, Actor: "writer", Object: "lease/db", Note: sim.Finding{
			Invariant: "one-writer", Message: "writer wrote without the lease",
			Believed: "it holds lease/db", Truth: "nobody does", Causes: []sim.EventID{1},
		}},
	}}
	variant := report.Variant{Name: "slow writer", Runs: 1, Violated: map[string]int{"one-writer": 1}, Trace: trace}
	r := report.Report{Scenarios: []report.Scenario{{Name: "leases", Variants: []report.Variant{variant}}}}
	err := r.Write(os.Stdout, report.Text)
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// FAIL  leases
	//
	//   FAIL  slow writer: breaks one-writer
	//     10.000s  store      lets lease/db expire
	//     12.000s  VIOLATION  writer wrote without the lease [one-writer]
	//     believed: it holds lease/db
	//     in truth: nobody does
}

func ExampleCommand() {
	fmt.Println(report.Command("simrun", "race.yaml", "--variant", "before the fix"))
	// Output: simrun race.yaml --variant 'before the fix'
}
