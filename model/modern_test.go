package model_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/simrun/model"
	"example.com/simrun/model/simtest"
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
				if !allowed(v, f) {
					rt.Fatalf("no known flaw is why %s [%s]\n%s", f.Message, f.Invariant, text)
				}
			}
		}))
	}
}

// healthy has the flaws that docs/invariants.md allows for.
var healthy = []string{
	"lost-create-reply", "lost-delete-reply", "cache-lags-past-expiry", "creation-never-seen", "namesake-inherits-expectations",
	"scaled-in-mid-rollout", "dropped-scale-down-error", "recreate-waits-for-failed-pod", "statefulset-misses-its-wakeup",
	"second-change-on-stale-cache", "rollback-on-stale-status", "healthy-pod-cleaned-up", "namesake-hides-garbage",
	"daemonset-trusts-a-namesake", "daemonset-keeps-adopted-pods",
}

// allowed takes in readmission for a port or a taint, since the generator keeps pods within a node's other room.
func allowed(v model.VariantResult, f model.Finding) bool {
	known := model.FlawBehind(v, f)
	unfit := strings.Contains(f.Believed, "host port") || strings.Contains(f.Believed, "taint")
	return known != nil && (slices.Contains(healthy, known.Scenario) || (known.Scenario == "readmission" && unfit))
}

// A flaw that the catalog lacks is allowed for, but a finding does not name it.
func TestAFlawOutsideTheCatalog(t *testing.T) {
	const name = "healthy-pod-cleaned-up"
	text, _ := os.ReadFile("testdata/flaws/" + name + ".yaml")
	v := run(t, parse(t, string(text)), model.Options{}).Variants[0]
	if len(v.Findings) == 0 {
		t.Errorf("%s breaks nothing", name)
	}
	for _, f := range v.Findings {
		if known := model.FlawBehind(v, f); known == nil || known.Scenario != name || f.Known != nil {
			t.Errorf("%q is put down to %+v, and names %+v", f.Message, known, f.Known)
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
  - {at: 1m, delay: replicaset-controller/pods, for: 4m}`,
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
		`era: before-2994
pods: [{name: web, node: node-1}, {name: agent, node: node-1, source: file}]
runs: 20
steps:
  - {at: 30s, restart: kubelet/node-1, for: 2s}
  - {at: 30s, stale: kubelet/node-1/api, by: 1s, for: 25s}
  - {at: 30s, delay: kubelet/node-1/api, for: 25s}`,
		`pods: [{name: web, node: node-1, readinessProbe: {}}]
steps:
  - {at: 10s, restart: kubelet/node-1}
  - {at: 40s, always: pod/web, apiReady: true}
  - {at: 50s, crash: pod/web}`,
		`nodes: [{name: node, count: 3}]
deployments: [{name: web, replicas: 3, placement: [node-1, node-2, node-3]}]
steps:
  - {at: 10s, partition: node/node-1, for: 3m}
  - {at: 20s, delay: controller-manager/leases, for: 40s}
  - {at: 2m, restart: controller-manager}
  - {at: 150s, expect: deployment/web, ready: 3}`,
		`images: {bad: {ready: never}}
statefulSets: [{name: db, replicas: 2}]
steps:
  - {at: 10s, set: sts/db, image: v2}
  - {at: 1m, set: sts/db, image: bad}
  - {at: 2m, expect: sts/db, ready: 2}`,
	} {
		v := run(t, parse(t, header+text), model.Options{}).Variants[0]
		if len(v.Findings) == 0 {
			t.Errorf("nothing breaks in\n%s", text)
		}
		for _, f := range v.Findings {
			if behind := model.FlawBehind(v, f); behind != nil {
				t.Errorf("%q is put down to %s in\n%s", f.Message, behind.Scenario, text)
			}
		}
	}
}
