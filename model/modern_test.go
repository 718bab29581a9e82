package model_test

import (
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"example.com/simrun/model"
	"example.com/simrun/model/simtest"
	"example.com/simrun/scenarios"
	"example.com/simrun/scenarios/spec"
)

// This is the guarantee that docs/invariants.md states for modern. The generator has every
// fault of a healthy cluster, and nothing is taken out of what it makes.
func TestModernBreaksOnlyByAKnownFlaw(t *testing.T) {
	for name, config := range map[string]simtest.Config{"nodes": {NodesOnly: true}, "workloads": {}, "all kinds": {AllKinds: true}} {
		texts := rapid.Map(simtest.Scenarios(config), func(s *spec.Scenario) string { return string(spec.Marshal(s)) })
		t.Run(name, rapid.MakeCheck(func(rt *rapid.T) {
			text := texts.Draw(rt, "scenario")
			result, err := model.Run(rt.Context(), parse(t, text), model.Options{Jobs: 1})
			if err != nil {
				rt.Fatal(err)
			}
			v := result.Variants[0]
			if v.Incomplete != "" {
				rt.Fatalf("no verdict: %s\n%s", v.Incomplete, text)
			}
			for _, f := range v.Findings {
				if len(flawsBehind(v, f)) == 0 {
					rt.Fatalf("no known flaw is why %s [%s]\n%s", f.Message, f.Invariant, text)
				}
			}
		}))
	}
}

func TestEachFlawExplainsItsScenario(t *testing.T) {
	for _, flaw := range flaws {
		text, _ := scenarios.Read(flaw.scenario)
		if text == nil {
			text, _ = os.ReadFile("testdata/flaws/" + flaw.scenario + ".yaml")
		}
		v := run(t, parse(t, string(text)), model.Options{}).Variants[0]
		if len(v.Findings) == 0 {
			t.Errorf("%s breaks nothing", flaw.scenario)
		}
		for _, f := range v.Findings {
			if behind := flawsBehind(v, f); !slices.Equal(behind, []string{flaw.scenario}) {
				t.Errorf("in %s, %q is put down to %v", flaw.scenario, f.Message, behind)
			}
		}
	}
}

// The same faults, with the same invariants broken, are not allowed if the cause is another.
func TestNoFlawExplainsAnotherBug(t *testing.T) {
	for _, text := range []string{
		`settings: {cacheSync: skip}
replicaSets: [{name: web, replicas: 2}]
steps:
  - {at: 10s, fail: replicaset-controller, verb: create, applied: true}
  - {at: 10s, set: rs/web, replicas: 3}
  - {at: 1m, restart: replicaset-controller}
  - {at: 1m, delay: replicaset-controller/pods, for: 6m}`,
		`replicaSets: [{name: web, replicas: 2}]
steps:
  - {at: 5s, disconnect: replicaset-controller/pods, for: 5s}
  - {at: 1m, drop: replicaset-controller/replicasets, event: updated}
  - {at: 1m, set: rs/web, replicas: 3}`,
		`deployments: [{name: web, replicas: 4}]
steps:
  - {at: 10s, set: deployment/web, replicas: 3}
  - {at: 1m, drop: deployment-controller/deployments, event: updated}
  - {at: 1m, set: deployment/web, image: v2}`,
	} {
		v := run(t, parse(t, header+text), model.Options{}).Variants[0]
		if len(v.Findings) == 0 {
			t.Errorf("nothing breaks in\n%s", text)
		}
		for _, f := range v.Findings {
			if behind := flawsBehind(v, f); len(behind) > 0 {
				t.Errorf("%q is put down to %v in\n%s", f.Message, behind, text)
			}
		}
	}
}
