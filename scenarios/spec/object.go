package spec

import (
	"time"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// Kind is a kind of object, as a reference spells it. A kind with no model is
// its lower-case name, followed by ".GROUP" unless it is in the core group.
type Kind string

// The modelled kinds.
const (
	KindPod                   Kind = "pod"
	KindReplicationController Kind = "rc"
	KindReplicaSet            Kind = "rs"
	KindDeployment            Kind = "deployment"
	KindService               Kind = "service"
	KindNode                  Kind = "node"
)

// Kinds lists the modelled kinds.
func Kinds() []Kind {
	return []Kind{KindPod, KindReplicationController, KindReplicaSet, KindDeployment, KindService, KindNode}
}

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

// Object is a [Node], [Pod], [ReplicaSet], [Deployment], [Service] or [Other].
type Object interface {
	Ref() Ref
	isObject()
}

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

// Node is a machine with a kubelet.
type Node struct {
	Name     string
	Sources  []Source
	Capacity Resources
	MaxPods  int
	Labels   labels.Set
	// Unschedulable keeps the scheduler from placing pods here.
	Unschedulable bool
}

// Template is what the models know of a pod's definition.
type Template struct {
	Labels       labels.Set
	Image        string
	Requests     Resources
	HostPorts    []int32
	NodeSelector labels.Set
	Grace        time.Duration
	// ReadyDelay is the least time from starting to being ready.
	ReadyDelay time.Duration
	// Config stands for the rest of the definition: equal templates have equal
	// values. For a manifest it is a hash.
	Config string
}

// Manifest is an object's JSON as its author wrote it. It is kept only for a
// reader that asks, since it may hold secrets.
type Manifest []byte

// Pod is a pod that no controller owns.
type Pod struct {
	Namespace, Name string
	// Node is empty for a pod that the scheduler places.
	Node     string
	Source   Source
	Template Template
	Manifest Manifest
}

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

// ReplicaSet is a ReplicaSet or a ReplicationController.
type ReplicaSet struct {
	Workload
	Kind Kind // KindReplicaSet or KindReplicationController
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

// ServiceType says whether a Service needs a load balancer.
type ServiceType string

// The types of Service.
const (
	LoadBalancer ServiceType = "LoadBalancer"
	ClusterIP    ServiceType = "ClusterIP"
	NodePort     ServiceType = "NodePort"
)

// Service is a Service, of which only the load balancer is modelled.
type Service struct {
	Namespace, Name string
	Port            int32
	Type            ServiceType
	Manifest        Manifest
}

// Other is an object of a kind with no model, such as a custom resource. Only a
// reader that keeps manifests yields one.
type Other struct {
	Kind            Kind
	Namespace, Name string
	Manifest        Manifest
}

// Ref implements [Object].
func (n Node) Ref() Ref { return Ref{Kind: KindNode, Name: n.Name} }

// Ref implements [Object].
func (p Pod) Ref() Ref { return Ref{KindPod, p.Namespace, p.Name} }

// Ref implements [Object].
func (r ReplicaSet) Ref() Ref { return Ref{r.Kind, r.Namespace, r.Name} }

// Ref implements [Object].
func (d Deployment) Ref() Ref { return Ref{KindDeployment, d.Namespace, d.Name} }

// Ref implements [Object].
func (s Service) Ref() Ref { return Ref{KindService, s.Namespace, s.Name} }

// Ref implements [Object].
func (o Other) Ref() Ref { return Ref{o.Kind, o.Namespace, o.Name} }

func (Node) isObject()       {}
func (Pod) isObject()        {}
func (ReplicaSet) isObject() {}
func (Deployment) isObject() {}
func (Service) isObject()    {}
func (Other) isObject()      {}
