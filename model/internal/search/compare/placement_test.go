package compare

import (
	"slices"
	"testing"

	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/internal/podhistory"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

func playOnModels(t *testing.T, s *spec.Scenario) run {
	t.Helper()
	return play(t.Context(), cluster.Models{}, s, cluster.Options{Settings: spec.Modern.Settings(), Chooser: sim.Seed(1), Pods: &podhistory.History{}}, isLandmark)
}

// A parallel set's pods are made in any order, and any of them can be the one that fits nowhere.
func TestAStatefulSetsPodsStartWhereTheirNamesakesStood(t *testing.T) {
	s := parse(t, `
nodes: [{name: a, cpu: 1}, {name: b, cpu: 1}]
statefulSets: [{name: db, replicas: 3, cpu: 1, podManagementPolicy: Parallel}]`)
	want := []podhistory.Placement{
		{Object: "pod/db-2", Workload: "sts/db", Node: "a"}, {Object: "pod/db-1", Workload: "sts/db"}, {Object: "pod/db-0", Workload: "sts/db", Node: "b"},
	}
	got := playOnModels(t, placedAs(s, want)).pods.Start
	for _, p := range want {
		if !slices.Contains(got, p) {
			t.Errorf("no %v in %v", p, got)
		}
	}
}

func TestAnOrphanedReplicaSetGoesByItsDeployment(t *testing.T) {
	r := playOnModels(t, parse(t, `
nodes: [a]
deployments: [{name: web, replicas: 1}]
steps: [{at: 1s, delete: deployment/web, cascade: orphan}, {at: 5s, set: node/a, taints: ["k:NoExecute"]}]`))
	made := slices.IndexFunc(r.pods.Entries, func(e podhistory.Entry) bool { return e.What == "is created" })
	if made < 0 || r.pods.Entries[made].Object != "deployment/web" {
		t.Errorf("got %v", r.pods.Entries)
	}
}
