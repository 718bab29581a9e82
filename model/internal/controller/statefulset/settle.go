package statefulset

import (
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
	for i := range set.Spec.Replicas {
		pod := newPod(store, set, revision, i)
		if i < len(placement) {
			pod.Node = placement[i]
		}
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
