package model_test

import (
	"slices"
	"testing"

	"example.com/simrun/model"
	"example.com/simrun/model/internal/flaw"
	"example.com/simrun/scenarios"
	"example.com/simrun/scenarios/spec"
)

// Each scenario of the catalog that breaks an unaltered release is a flaw. Its findings name it, in
// just the releases before the one that is said to mend it, and from that one on it has none.
func TestTheCatalogsFlawsAreRecognised(t *testing.T) {
	flaws := slices.DeleteFunc(flaw.All(), func(f flaw.Flaw) bool { return f.Unlisted })
	for _, name := range scenarios.Names() {
		text, _ := scenarios.Read(name)
		s := parse(t, string(text))
		v := slices.IndexFunc(s.Variants, func(v spec.Variant) bool {
			return v.Era.Release() != "" && len(v.Violates) > 0 && len(v.Overrides) == 0
		})
		i := slices.IndexFunc(flaws, func(f flaw.Flaw) bool { return f.Scenario == name })
		if (v < 0) != (i < 0) {
			t.Errorf("%s breaks a release: %t; it is listed as a flaw: %t", name, v >= 0, i >= 0)
		}
		if v < 0 || i < 0 {
			continue
		}
		known := flaws[i]
		flaws, s.Variants = slices.Delete(flaws, i, i+1), s.Variants[v:v+1]
		t.Run(name, func(t *testing.T) {
			for _, release := range spec.Releases() {
				s.Variants[0].Era = release
				checkRecognition(t, &known, run(t, s, model.Options{}).Variants[0])
			}
		})
	}
	for _, f := range flaws {
		t.Errorf("the catalog has no %s", f.Scenario)
	}
}

func checkRecognition(t *testing.T, known *flaw.Flaw, v model.VariantResult) {
	t.Helper()
	if broken := v.Violated[v.Expected[0]] > 0; broken != known.In(v.Era) {
		t.Errorf("it is said to be fixed in %q, but %s breaks %v", known.FixedIn, v.Era, v.Violated)
	}
	// A later finding of the same run may come of a narrower flaw.
	for i, f := range v.Findings {
		if known.In(v.Era) && (f.Known == nil || (i == 0 && f.Known.Scenario != known.Scenario)) {
			t.Errorf("in %s, %q is put down to %+v", v.Era, f.Message, f.Known)
		}
	}
}

func TestFlawsAreRecognisedInOtherGuises(t *testing.T) {
	for name, body := range map[string]string{
		"creation-never-seen": `
checks: [no-stall]
steps:
  - {at: 10s, set: deployment/web, image: broken}
  - {at: 10s, disconnect: controller-manager/pods, for: 1s}
  - {at: 11s, drain: node/node-1, timeout: 1m}`,
		"lost-create-reply": `
checks: [rollout-bounds]
steps:
  - {at: 10s, fail: replicaset-controller, verb: create, applied: true}
  - {at: 10s, pause: replicaset-controller/pods, for: 5s}
  - {at: 10s, set: deployment/web, image: v2}`,
	} {
		s := parse(t, "apiVersion: simrun/v1\nkind: Scenario\nruns: 10\ndeployments: [{name: web, replicas: 2}]"+body)
		findings := run(t, s, model.Options{}).Variants[0].Findings
		if len(findings) == 0 || findings[0].Known == nil || findings[0].Known.Scenario != name {
			t.Errorf("%s is not named in %+v", name, findings)
		}
	}
}
