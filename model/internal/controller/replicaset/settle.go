package replicaset

import (
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/controller"
	"example.com/simrun/scenarios/spec"
)

// settle gives a ReplicaSet its pods, the first of them where its placement says.
func settle(s controller.Settler, object api.Object, declared spec.Object) {
	rs, placement := api.As[*api.ReplicaSet](object), declared.(spec.ReplicaSet).Placement
	s.Seed(rs)
	rs.Status = api.ReplicaStatus{Replicas: rs.Replicas, ObservedGeneration: rs.Generation}
	prototype := newPod(rs)
	for i := range rs.Replicas {
		pod := api.Copy(prototype)
		pod.Key = s.Host().Store().KeyUnder(rs.Key, spec.KindPod)
		if i < len(placement) {
			pod.Node = placement[i]
		}
		running := s.Run(pod)
		if running {
			rs.Status.Ready++
			rs.Status.Available++
		}
	}
	s.Amended(rs)
}
