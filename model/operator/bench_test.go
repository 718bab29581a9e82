package operator

import (
	"testing"

	"example.com/simrun/model/operator/internal/example"
)

// simulate is the whole of a test of the example: reading the CRD and the scenario,
// the reference run, and the run itself.
func simulate(b *testing.B) {
	op := sites(example.Mended)
	// testing/synctest takes only a T, of which it needs nothing.
	result, err := Run(new(testing.T), load(b, siteFile, op), op)
	if err != nil || !result.OK {
		b.Fatal(result, err)
	}
}

func BenchmarkExample(b *testing.B) {
	for b.Loop() {
		simulate(b)
	}
}
