package api

import (
	"cmp"

	"example.com/simrun/scenarios/spec"
)

// kind is how the store treats one kind. The rest of its description is the
// methods of its [Object], in the file named after it.
type kind struct {
	name     spec.Kind
	resource spec.Resource
	// build is given a declared object of this kind, and a Meta with only its key. It is nil
	// for a kind that only components make.
	build func(Meta, spec.Object) Object
}

var kinds = [...]kind{
	{spec.KindPod, spec.Pods, buildPod},
	{spec.KindReplicationController, spec.ReplicationControllers, buildReplicaSet},
	{spec.KindReplicaSet, spec.ReplicaSets, buildReplicaSet},
	{spec.KindDeployment, spec.Deployments, buildDeployment},
	{spec.KindService, spec.Services, buildService},
	{spec.KindNode, spec.Nodes, buildNode},
	{spec.KindStatefulSet, "statefulsets", buildStatefulSet},
	{spec.KindDaemonSet, "daemonsets", buildDaemonSet},
	{spec.KindJob, "jobs", buildJob},
	{spec.KindPodDisruptionBudget, "poddisruptionbudgets", buildBudget},
	{spec.KindControllerRevision, "controllerrevisions", nil},
	{KindEndpointSlice, "endpointslices", nil},
	{KindLease, "leases", nil},
}

// kindOf describes a kind. One with no model stands for its own resource, and its
// objects are of type [Other].
func kindOf(name spec.Kind) kind {
	for i := range kinds {
		if kinds[i].name == name {
			return kinds[i]
		}
	}
	return kind{name, spec.Resource(name), buildOther}
}

// KindClaims is a topic with no objects. It stands for the volume claims that the StatefulSet controller
// watches, so that a fault can reach that feed.
const KindClaims spec.Kind = "persistentvolumeclaims"

// ResourceOf is the resource under which a kind is served.
func ResourceOf(name spec.Kind) spec.Resource { return kindOf(name).resource }

// Build turns a declared object into one that can be stored.
func (s *Store) Build(declared spec.Object) Object {
	key := s.Key(declared.Ref())
	if _, opaque := declared.(spec.Other); opaque {
		return buildOther(Meta{Key: key}, declared)
	}
	return kindOf(key.Kind).build(Meta{Key: key}, declared)
}

// Overwrite gives a clone of a stored object the labels and the spec of a built one.
func Overwrite(stored, built Object) {
	if node, ok := stored.(*Node); ok {
		node.relabel(built.Metadata().Labels)
	} else {
		stored.Metadata().Labels = built.Metadata().Labels
	}
	stored.takeSpec(built)
}

// Set carries out the changes of a set step on a clone of a stored object.
func Set(stored Object, changes []spec.Change) {
	for _, change := range changes {
		stored.set(change)
	}
}

// Describe puts an object in the words in which beliefs and the truth are set
// side by side. It is empty for nil.
func Describe(object Object) string {
	switch {
	case object == nil:
		return ""
	case object.Metadata().Deleting():
		return "being deleted"
	}
	return cmp.Or(object.describe(), "exists")
}

// Replicas is what an object's scale subresource asks for: zero if it has none,
// or is nil.
func Replicas(object Object) int {
	if object == nil {
		return 0
	}
	return object.replicas()
}

// DeclaredWorkload is the part that workloads have in common, or zero for any other object.
func DeclaredWorkload(declared spec.Object) spec.Workload {
	switch o := declared.(type) {
	case spec.ReplicaSet:
		return o.Workload
	case spec.Deployment:
		return o.Workload
	case spec.StatefulSet:
		return o.Workload
	case spec.DaemonSet:
		return o.Workload
	case spec.Job:
		return o.Workload
	}
	return spec.Workload{}
}

// DeclaredReplicas is Replicas for an object that has not been built.
func DeclaredReplicas(declared spec.Object) int { return DeclaredWorkload(declared).Replicas }
