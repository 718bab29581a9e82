package main

import (
	"slices"
	"testing"

	"example.com/simrun/model"
	"example.com/simrun/model/explore"
	"example.com/simrun/scenarios/spec"
)

func compare(t *testing.T, o explore.CompareOptions) *explore.Comparison {
	t.Helper()
	c, err := explore.Compare(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestTheModelsAgreeOnAFixedSample(t *testing.T) {
	const sample = 60
	c := compare(t, explore.CompareOptions{Runs: sample, Seed: 1, Variant: spec.Variant{Name: "default", Era: "1.37", Checks: spec.KnownInvariants()}})
	for _, s := range c.Scenarios {
		if s.Runs != 1 || (len(s.Differences) > 0 && len(s.Known) == 0) {
			t.Errorf("%s: %s%+v\n%s", s.Name, s.Incomplete, s.Differences, s.Scenario)
		}
	}
	if len(c.Scenarios) != sample {
		t.Errorf("compared %d scenarios", len(c.Scenarios))
	}
}

func TestAnOlderBehaviourDiffers(t *testing.T) {
	s := bundled(t, "restart-race")
	if c := compare(t, explore.CompareOptions{Scenarios: []*spec.Scenario{s}}); !c.OK {
		t.Fatalf("got %+v", c)
	}
	older, _ := spec.ParseOverride("sourcesReady", "unchecked")
	s.Variants[0].Overrides = []spec.Override{older}
	c := compare(t, explore.CompareOptions{Scenarios: []*spec.Scenario{s}})
	killed := func(d explore.Difference) bool { return d.What == string(spec.NoPrematureKill) && d.Real == "holds" }
	if c.OK || len(c.Notes) != 1 || !slices.ContainsFunc(c.Scenarios[0].Differences, killed) {
		t.Errorf("got %+v", c)
	}
}

func TestConfirm(t *testing.T) {
	var findings []explore.Finding
	for name, era := range map[string]spec.Era{"readmission": "1.37", "restart-race": "before-2994"} {
		s := bundled(t, name)
		s.Base.Era, s.Runs = era, 5
		s.Variants = []spec.Variant{s.Base}
		f, err := explore.ShrinkOn(t.Context(), model.Engine{}, s, s.Base)
		if err != nil || f == nil {
			t.Fatalf("%s gave no finding: %v", name, err)
		}
		findings = append(findings, *f)
	}
	err := explore.Confirm(t.Context(), findings, 0)
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range findings {
		if *f.Confirmed != (f.Run.Era == "1.37") {
			t.Errorf("as %s: %s", f.Run.Era, f.Confirmation)
		}
	}
}
