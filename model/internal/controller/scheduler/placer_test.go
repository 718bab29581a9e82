package scheduler

import (
	"maps"
	"slices"
	"strconv"
	"testing"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

// The placer fills nodes evenly and keeps an owner's pods apart, whether or not one
// search sees every node.
func TestChooseSpreadsPods(t *testing.T) {
	const replicas, podsPerNode = 7, 14
	for _, nodes := range []int{replicas, feasibleSample, feasibleSample + 1, 5 * feasibleSample / 2} {
		var placer Placer
		for i := range nodes {
			name := strconv.Itoa(i)
			placer.SetNode(name, &api.Node{Meta: api.Meta{Key: &api.Key{Ref: spec.Ref{Name: name}}}, MaxPods: podsPerNode})
		}
		template, loads, owned := api.NewTemplate(spec.Template{}, nil), map[string]int{}, map[string]api.UID{}
		for i := range nodes * podsPerNode {
			owner := api.Meta{UID: api.UID(1 + i/replicas)}
			pod := &api.Pod{Meta: api.Meta{Key: &api.Key{Index: i}, Owners: owner.AsController()}, Template: template}
			node := placer.Choose(pod)
			if node == "" || owned[node] == owner.UID {
				t.Fatalf("%d nodes: pod %d went to %q", nodes, i, node)
			}
			placer.Place(pod, node)
			loads[node], owned[node] = loads[node]+1, owner.UID
			if most := slices.Max(slices.Collect(maps.Values(loads))); most != 1+i/nodes {
				t.Fatalf("%d nodes: one has %d of the first %d pods", nodes, most, i+1)
			}
		}
		if node := placer.Choose(&api.Pod{Template: template}); node != "" {
			t.Errorf("%d full nodes: a pod went to %s", nodes, node)
		}
	}
}
