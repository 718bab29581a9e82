package truth

import (
	"fmt"

	"example.com/simrun/model/internal/annotate"
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

const (
	addPods    Task = "created the missing pods of"
	removePods Task = "deleted the surplus pods of"
)

var replicaSetKind = kind{
	keeper: spec.ReplicaSetController,
	record: recordReplicaSet,
	due: func(s *State, object api.Object) Task {
		switch rs, active := api.As[*api.ReplicaSet](object), s.workloadOf(object).active; {
		case rs.Deleting() || active == rs.Replicas:
			return ""
		case active < rs.Replicas:
			return addPods
		}
		return removePods
	},
	standing: func(s *State, object api.Object) string {
		w := s.workloadOf(object)
		return fmt.Sprintf("%s has %s and wants %d", w.Key.Path, annotate.Count(w.active, "active pod"), api.Replicas(object))
	},
	bounds:    func(object api.Object) (low, high int) { return 0, api.Replicas(object) },
	fields:    workloadFields,
	summarise: summariseWorkload,
}

func recordReplicaSet(s *State, write *Write) {
	recordWorkload(s, write)
	rs, parent := api.As[*api.ReplicaSet](write.New), write.Workload.Parent
	if rs != nil && write.ByKeeper(parent) && (write.Old == nil || api.Replicas(write.Old) != rs.Replicas) {
		parent.scaleWrites = append(parent.scaleWrites, [2]int{rs.Revision, rs.Replicas})
	}
}

// ReplicaSets yields the ReplicaSets of a Deployment that still exist.
func (w *Workload) ReplicaSets(yield func(*Workload, *api.ReplicaSet) bool) {
	for _, child := range w.Children {
		if rs := api.As[*api.ReplicaSet](child.Object); rs != nil && !yield(child, rs) {
			return
		}
	}
}

// Available counts the pods of a ReplicaSet that are truly available. w is its record.
func (s *State) Available(w *Workload, rs *api.ReplicaSet) (n int) {
	if rs.MinReady == 0 {
		return w.ready
	}
	for _, pod := range w.pods {
		if pod.Active() && pod.Available(rs.MinReady, s.Kernel.Elapsed()) {
			n++
		}
	}
	return n
}
