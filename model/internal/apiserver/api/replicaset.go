package api

import (
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	"example.com/simrun/scenarios/spec"
)

// Replicated is the spec that ReplicaSets and Deployments share.
type Replicated struct {
	Replicas int
	Selector labels.Selector
	Template *Template
	MinReady time.Duration
}

func replicated(w spec.Workload) Replicated {
	return Replicated{
		Replicas: w.Replicas, Selector: w.Selector, Template: NewTemplate(w.Template, w.Manifest),
		MinReady: time.Duration(w.MinReadySeconds) * time.Second,
	}
}

func (r *Replicated) apply(change spec.Change) {
	switch c := change.(type) {
	case spec.SetReplicas:
		r.Replicas = int(c)
	case spec.SetMinReadySeconds:
		r.MinReady = time.Duration(c) * time.Second
	default:
		r.Template = r.Template.with(change)
	}
}

// ReplicaStatus counts a workload's active pods.
type ReplicaStatus struct {
	Replicas, Ready, Available int
	ObservedGeneration         int64
	// Terminating counts the pods that are being deleted and have not finished. It stays
	// zero for a ReplicationController, or unless the setting terminatingReplicas is on.
	Terminating int
	// Failing is the ReplicaFailure condition.
	Failing bool
}

func (s ReplicaStatus) report(of *Key) string {
	return fmt.Sprintf("reports %d of %d pods of %s available", s.Available, s.Replicas, of.Path)
}

// ReplicaSet is a ReplicaSet or a ReplicationController, as its Key says.
type ReplicaSet struct {
	Meta
	Replicated
	// Revision, Desired and MaxReplicas are the Deployment controller's annotations:
	// revision, desired-replicas and max-replicas.
	Revision, Desired, MaxReplicas int
	Status                         ReplicaStatus
}

func buildReplicaSet(m Meta, declared spec.Object) Object {
	rs := declared.(spec.ReplicaSet)
	m.Labels, m.Original = rs.Template.Labels, rs.Manifest
	return &ReplicaSet{Meta: m, Replicated: replicated(rs.Workload)}
}

// Clone implements [Object].
func (r *ReplicaSet) Clone() Object { return Copy(r) }

// Selects implements [Claimant].
func (r *ReplicaSet) Selects(set labels.Set) bool { return r.Selector.Matches(set) }

func (r *ReplicaSet) replicas() int { return r.Replicas }

func (r *ReplicaSet) sameSpec(old Object) bool {
	was := As[*ReplicaSet](old)
	return r.Replicas == was.Replicas && r.MinReady == was.MinReady && r.Template.Hash == was.Template.Hash
}

func (r *ReplicaSet) takeSpec(built Object) { r.Replicated = As[*ReplicaSet](built).Replicated }

func (r *ReplicaSet) set(change spec.Change) { r.apply(change) }

func (r *ReplicaSet) describe() string {
	return fmt.Sprintf("replicas %d, %d available", r.Replicas, r.Status.Available)
}

func (r *ReplicaSet) describeUpdate(old Object) string {
	if As[*ReplicaSet](old).Status == r.Status {
		return ""
	}
	return r.Status.report(r.Key)
}
