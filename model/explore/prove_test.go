package explore_test

import (
	"testing"

	"example.com/simrun/model"
	"example.com/simrun/model/explore"
	"example.com/simrun/model/internal/seeded"
	"example.com/simrun/scenarios/spec"
)

func TestProveSplitFirstBatch(t *testing.T) {
	s := scenarioOf(t, "split-first-batch")
	broken, err := explore.Prove(t.Context(), s, s.Variants[0], explore.Bounds{Delays: 1})
	if err != nil || broken.Complete || len(broken.Findings) != 1 || broken.Findings[0].Invariant != spec.NoPrematureKill {
		t.Fatalf("before the fix: %+v, %v", broken, err)
	}
	replay, err := spec.Parse("finding.yaml", []byte(broken.Findings[0].Scenario))
	if err != nil {
		t.Fatal(err)
	}
	replay.Seed = 99 // the choices decide, not the seed
	if result, err := model.Run(t.Context(), replay, model.Options{}); err != nil || result.OK || result.Variants[0].Digest != broken.Findings[0].Run.Digest {
		t.Errorf("the finding does not replay: %v", err)
	}
	if fixed, err := explore.Prove(t.Context(), s, s.Variants[1], explore.Bounds{Delays: 1}); err != nil || !fixed.Complete || len(fixed.Findings) > 0 {
		t.Errorf("after the fix: %+v, %v", fixed, err)
	}
	if cut, err := explore.Prove(t.Context(), s, s.Variants[1], explore.Bounds{Delays: 1, MaxOrderings: 5}); err != nil || cut.Complete || cut.Orderings != 5 {
		t.Errorf("out of budget: %+v, %v", cut, err)
	}
}

func TestProveWithNoChecksChecksAll(t *testing.T) {
	s := scenarioOf(t, "split-first-batch")
	proof, err := explore.Prove(t.Context(), s, spec.Variant{Era: s.Variants[0].Era, Overrides: s.Variants[0].Overrides}, explore.Bounds{Delays: 1})
	if err != nil || proof.Complete || len(proof.Findings) != 1 {
		t.Errorf("got %+v, %v", proof, err)
	}
}

// BenchmarkProve finds the kill before #23141, then shows that there is none after.
func BenchmarkProve(b *testing.B) {
	seeded.Pace(b)
	s := scenarioOf(b, "split-first-batch")
	for b.Loop() {
		broken, err := explore.Prove(b.Context(), s, s.Variants[0], explore.Bounds{Delays: explore.DefaultDelays})
		if err != nil || len(broken.Findings) == 0 {
			b.Fatal("no finding before the fix: ", err)
		}
		fixed, err := explore.Prove(b.Context(), s, s.Variants[1], explore.Bounds{Delays: explore.DefaultDelays})
		if err != nil || !fixed.Complete {
			b.Fatal("not complete and clean after the fix: ", err)
		}
		b.ReportMetric(float64(fixed.Orderings), "orderings")
	}
}
