package daemonset

import (
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/controller"
	"example.com/simrun/model/internal/controller/history"
	"example.com/simrun/scenarios/spec"
)

// settle gives a DaemonSet its revision, and a pod for each of its nodes. One that does not fit is pending.
func settle(s controller.Settler, object api.Object, _ spec.Object) {
	ds, store := api.As[*api.DaemonSet](object), s.Host().Store()
	s.Seed(ds)
	revision := history.New(store, &ds.Meta, ds.Spec.Template, 1)
	s.Seed(revision)
	template, prototype := ds.PodTemplate(), newPod(ds, revision.Labels[api.RevisionLabel])
	desired, ready := 0, 0
	for _, node := range s.Nodes() {
		if fitOf(template, node) != shouldRun {
			continue
		}
		pod := api.Copy(prototype)
		pod.Key, pod.Target = store.KeyUnder(ds.Key, spec.KindPod), node.Key.Name
		desired++
		running := s.Run(pod)
		if running {
			ready++
		}
	}
	ds.Status = api.DaemonSetStatus{
		Desired: desired, Current: desired, Updated: desired, Ready: ready, Available: ready, ObservedGeneration: ds.Generation,
	}
	s.Amended(ds)
}
