package spec

import (
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// Workload is what ReplicaSets and Deployments have in common.
type Workload struct {
	Namespace, Name string
	Replicas        int
	// Selector matches Template.Labels.
	Selector        labels.Selector
	Template        Template
	MinReadySeconds int
	// Placement names the nodes of the first pods at the start. The rest are
	// spread.
	Placement []string
	Manifest  Manifest
}

func (w Workload) workload() Workload { return w }
func (w Workload) kept() Manifest     { return w.Manifest }

// WorkloadOf is the Workload that an object embeds, if it embeds one.
func WorkloadOf(object Object) (Workload, bool) {
	o, ok := object.(interface{ workload() Workload })
	if !ok {
		return Workload{}, false
	}
	return o.workload(), true
}

// ReplicaSet is a ReplicaSet or a ReplicationController.
type ReplicaSet struct {
	Workload
	Kind Kind // KindReplicaSet or KindReplicationController
}

// Ref implements [Object].
func (r ReplicaSet) Ref() Ref { return Ref{r.Kind, r.Namespace, r.Name} }

func (r ReplicaSet) keeping(m Manifest) Object {
	r.Manifest = m
	return r
}

// Strategy is how a Deployment replaces its pods.
type Strategy string

// The strategies.
const (
	RollingUpdate Strategy = "RollingUpdate"
	Recreate      Strategy = "Recreate"
)

// Deployment rolls its pods from one template to the next.
type Deployment struct {
	Workload
	Strategy                 Strategy
	MaxSurge, MaxUnavailable intstr.IntOrString
	Paused                   bool
	RevisionHistoryLimit     int
	// History holds the templates of earlier revisions, oldest first.
	History []Template
}

// Ref implements [Object].
func (d Deployment) Ref() Ref { return Ref{KindDeployment, d.Namespace, d.Name} }

func (d Deployment) keeping(m Manifest) Object {
	d.Manifest = m
	return d
}
