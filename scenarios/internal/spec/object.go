package spec

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
)

// DefaultNamespace is the namespace of a namespaced object that names none.
const DefaultNamespace = "default"

// Ref names an object. Namespace is empty for a node.
type Ref struct {
	Kind            Kind
	Namespace, Name string
}

// String is KIND/NAME, or KIND/NAMESPACE/NAME outside the default namespace.
func (r Ref) String() string {
	if r.Namespace == "" || r.Namespace == DefaultNamespace {
		return string(r.Kind) + "/" + r.Name
	}
	return string(r.Kind) + "/" + r.Namespace + "/" + r.Name
}

// Object is a [Node], [Pod], [ReplicaSet], [Deployment], [StatefulSet], [DaemonSet], [Job],
// [Service], [PodDisruptionBudget] or [Other].
type Object interface {
	Ref() Ref
	// kept is the object's Manifest, and keeping the object with another.
	kept() Manifest
	keeping(Manifest) Object
}

// ManifestOf is an object's Manifest, or nil.
func ManifestOf(o Object) Manifest { return o.kept() }

// WithManifest is the object with m as its Manifest, if it can have one.
func WithManifest(o Object, m Manifest) Object { return o.keeping(m) }

// Source is where a kubelet learns of a pod.
type Source string

// The sources. A pod from any but the API server is a static pod.
const (
	SourceAPI  Source = "api"
	SourceFile Source = "file"
	SourceHTTP Source = "http"
	SourceEtcd Source = "etcd"
)

// Resources is an amount of CPU and memory. In a node's capacity, zero means
// unlimited.
type Resources struct {
	MilliCPU, Memory int64
}

// DefaultMaxPods and DefaultGrace are Kubernetes' defaults.
const (
	DefaultMaxPods = 110
	DefaultGrace   = 30 * time.Second
)

// Manifest is an object's JSON as its author wrote it. It is kept only for a
// reader that asks, since it may hold secrets.
type Manifest []byte

// Node is a machine with a kubelet.
type Node struct {
	Name     string
	Sources  []Source
	Capacity Resources
	MaxPods  int
	Labels   labels.Set
	// Unschedulable keeps the scheduler from placing pods here.
	Unschedulable bool
	// Taints are the user's own, without those that Kubernetes puts there. None has a TimeAdded.
	Taints []corev1.Taint
}

// Ref implements [Object].
func (n Node) Ref() Ref { return Ref{Kind: KindNode, Name: n.Name} }

func (Node) kept() Manifest            { return nil }
func (n Node) keeping(Manifest) Object { return n }

// Pod is a pod that no controller owns.
type Pod struct {
	Namespace, Name string
	// Node is empty for a pod that the scheduler places.
	Node     string
	Source   Source
	Template Template
	Manifest Manifest
}

// Ref implements [Object].
func (p Pod) Ref() Ref { return Ref{KindPod, p.Namespace, p.Name} }

func (p Pod) kept() Manifest { return p.Manifest }

func (p Pod) keeping(m Manifest) Object {
	p.Manifest = m
	return p
}

// ServiceType says whether a Service needs a load balancer.
type ServiceType string

// The types of Service.
const (
	LoadBalancer ServiceType = "LoadBalancer"
	ClusterIP    ServiceType = "ClusterIP"
	NodePort     ServiceType = "NodePort"
)

// Service is a Service, of which the load balancer and the endpoints are modelled.
type Service struct {
	Namespace, Name string
	Port            int32
	Type            ServiceType
	Manifest        Manifest
	// Selector is nil for a Service that has no endpoints.
	Selector labels.Set
	// PublishNotReadyAddresses makes every endpoint count as ready.
	PublishNotReadyAddresses bool
}

// Ref implements [Object].
func (s Service) Ref() Ref { return Ref{KindService, s.Namespace, s.Name} }

func (s Service) kept() Manifest { return s.Manifest }

func (s Service) keeping(m Manifest) Object {
	s.Manifest = m
	return s
}

// Other is an object of a kind with no model, such as a custom resource. Only a
// reader that keeps manifests yields one.
type Other struct {
	Kind            Kind
	Namespace, Name string
	Manifest        Manifest
}

// Ref implements [Object].
func (o Other) Ref() Ref { return Ref{o.Kind, o.Namespace, o.Name} }

func (o Other) kept() Manifest { return o.Manifest }

func (o Other) keeping(m Manifest) Object {
	o.Manifest = m
	return o
}
