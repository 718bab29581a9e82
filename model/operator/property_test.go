package operator

import (
	"flag"
	"fmt"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"example.com/simrun/model/operator/internal/example"
	"example.com/simrun/scenarios/spec"
)

func TestRapidCanDriveRun(t *testing.T) {
	for name, value := range map[string]string{"rapid.checks": fmt.Sprint(*seeds), "rapid.seed": "1"} {
		if err := flag.Set(name, value); err != nil {
			t.Fatal(err)
		}
	}
	op := sites(example.Mended)
	base := load(t, write(t, head+blog), op)
	rapid.Check(t, func(rt *rapid.T) {
		s := *base
		s.Seed = rapid.Uint64().Draw(rt, "seed")
		s.Steps = append(slices.Clone(s.Steps), spec.Step{
			At:     time.Duration(rapid.IntRange(0, 500).Draw(rt, "at")) * time.Millisecond,
			Action: spec.Disruption{Kind: spec.VerbRestart, Target: "operator/sites", For: time.Second},
		})
		if result, err := Run(t, &s, op); err != nil || !result.OK {
			rt.Fatal(result, err)
		}
	})
}
