package statefulset

import (
	"slices"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/controller"
	"example.com/simrun/model/internal/controller/history"
	"example.com/simrun/scenarios/spec"
)

// settle gives a StatefulSet its revision and its pods. An ordered one gets none after the
// first that cannot run.
func settle(s controller.Settler, object api.Object, declared spec.Object) {
	set, placement, store := api.As[*api.StatefulSet](object), declared.(spec.StatefulSet).Placement, s.Host().Store()
	s.Seed(set)
	revision := history.New(store, &set.Meta, set.Spec.Template, 1)
	s.Seed(revision)
	status := &set.Status
	status.ObservedGeneration, status.CurrentRevision, status.UpdateRevision = set.Generation, revision.Key.Name, revision.Key.Name
	pods := make([]*api.Pod, set.Spec.Replicas)
	for i := range pods {
		pods[i] = newPod(store, set, revision, i)
		if i < len(placement) {
			pods[i].Node = placement[i]
		}
	}
	// A placement can have gaps, and those pods must fit around the others.
	if set.Spec.Parallel {
		slices.SortStableFunc(pods, func(a, b *api.Pod) int { return min(len(b.Node), 1) - min(len(a.Node), 1) })
	}
	for _, pod := range pods {
		status.Replicas++
		running := s.Run(pod)
		if running {
			status.Ready++
		} else if !set.Spec.Parallel {
			break
		}
	}
	status.Available, status.Current, status.Updated = status.Ready, status.Replicas, status.Replicas
	s.Amended(set)
}
