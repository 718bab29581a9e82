// Package seeded makes property tests repeatable, and benchmarks like real use.
package seeded

import (
	"flag"
	"os"
	"strconv"
	"testing"

	_ "pgregory.net/rapid" // registers the flags
)

// Main runs the tests with a fixed seed and so many checks of each property,
// unless the command line says otherwise.
func Main(m *testing.M, checks int) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": strconv.Itoa(checks), "rapid.nofailfile": "true"} { //maporder:ok the flags are independent
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}
