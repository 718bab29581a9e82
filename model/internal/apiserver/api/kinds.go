package api

import (
	"time"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	"example.com/simrun/scenarios/spec"
)

// Phase is a pod's phase, in the order in which a scale-down prefers victims.
type Phase uint8

// The phases. Pods restart always, so none ever succeeds.
const (
	Pending Phase = iota
	Running
	Failed
)

// Pod is a pod, from the API server or from a static source.
type Pod struct {
	Meta
	Template *Template
	Node     string
	// Mirrors is the UID of the static pod that this one stands for, or zero.
	Mirrors UID
	Status  PodStatus
}

// PodStatus is what a kubelet reports.
type PodStatus struct {
	Phase      Phase
	Ready      bool
	Restarts   int32
	ReadySince time.Duration
}

// Active reports whether a controller counts the pod as a replica.
func (p *Pod) Active() bool { return p.Status.Phase != Failed && p.Deletion == nil }

// Available reports whether the pod has been ready for longer than minReady.
func (p *Pod) Available(minReady, now time.Duration) bool {
	return p.Status.Ready && (minReady == 0 || now-p.Status.ReadySince > minReady)
}

// Replicated is the spec that ReplicaSets and Deployments share.
type Replicated struct {
	Replicas int
	Selector labels.Selector
	Template *Template
	MinReady time.Duration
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

// ReplicaStatus counts a workload's active pods.
type ReplicaStatus struct {
	Replicas, Ready, Available int
	ObservedGeneration         int64
}

// Deployment is a Deployment.
type Deployment struct {
	Meta
	// Spec is replaced whenever it changes, which raises the generation.
	Spec   *DeploymentSpec
	Status DeploymentStatus
}

// DeploymentSpec is what a Deployment asks for.
type DeploymentSpec struct {
	Replicated
	Strategy                 spec.Strategy
	MaxSurge, MaxUnavailable intstr.IntOrString
	Paused                   bool
	HistoryLimit             int
}

// DeploymentStatus sums up a Deployment's ReplicaSets.
type DeploymentStatus struct {
	ReplicaStatus
	Updated, Revision, Collisions int
}

// Service is a Service.
type Service struct {
	Meta
	Port int32
	Type spec.ServiceType
	// Balanced is set once status.loadBalancer has an address.
	Balanced bool
}

// Balancer is a cloud load balancer. Its name derives from its Service's UID.
type Balancer struct {
	Service *Key
	UID     UID
	Port    int32
}

// Node is a Node.
type Node struct {
	Meta
	Capacity      spec.Resources
	MaxPods       int
	Unschedulable bool
}

// Other is an object of a kind with no model. Its writer keeps its generation.
type Other struct{ Meta }

// Clone implements [Object].
func (p *Pod) Clone() Object { return Copy(p) }

// Clone implements [Object].
func (r *ReplicaSet) Clone() Object { return Copy(r) }

// Clone implements [Object].
func (d *Deployment) Clone() Object { return Copy(d) }

// Clone implements [Object].
func (s *Service) Clone() Object { return Copy(s) }

// Clone implements [Object].
func (n *Node) Clone() Object { return Copy(n) }

// Clone implements [Object].
func (o *Other) Clone() Object { return Copy(o) }

// ResourceOf is the resource of a modelled kind. Any other kind stands for its
// own resource.
func ResourceOf(kind spec.Kind) spec.Resource {
	switch kind {
	case spec.KindPod:
		return spec.Pods
	case spec.KindReplicationController:
		return spec.ReplicationControllers
	case spec.KindReplicaSet:
		return spec.ReplicaSets
	case spec.KindDeployment:
		return spec.Deployments
	case spec.KindService:
		return spec.Services
	case spec.KindNode:
		return spec.Nodes
	}
	return spec.Resource(kind)
}

// specChanged reports whether an update raises the generation.
func specChanged(old, updated Object) bool {
	switch o := old.(type) {
	case *ReplicaSet:
		n := As[*ReplicaSet](updated)
		return o.Replicas != n.Replicas || o.MinReady != n.MinReady || o.Template.Hash != n.Template.Hash
	case *Deployment:
		return o.Spec != As[*Deployment](updated).Spec
	case *Pod:
		return o.Template.Hash != As[*Pod](updated).Template.Hash
	}
	return false
}

// replicasOf is a workload's spec.replicas, or zero.
func replicasOf(object Object) int {
	switch o := object.(type) {
	case *ReplicaSet:
		return o.Replicas
	case *Deployment:
		return o.Spec.Replicas
	}
	return 0
}
