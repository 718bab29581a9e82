package spec

import (
	"time"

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

// Object is a [Node], [Pod], [ReplicaSet], [Deployment], [Service] or [Other].
type Object interface {
	Ref() Ref
	// flatten fills in the fields of the shortest form that gives the object.
	flatten(*objectForm)
	// kept is the object's Manifest, if it has one.
	kept() Manifest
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

// Other is an object of a kind with no model, such as a custom resource. Only a
// reader that keeps manifests yields one.
type Other struct {
	Kind            Kind
	Namespace, Name string
	Manifest        Manifest
}

// Ref implements [Object].
func (o Other) Ref() Ref { return Ref{o.Kind, o.Namespace, o.Name} }

// An Other has no form of simrun's own: its manifest stands for it.
func (Other) flatten(*objectForm) {}
func (o Other) kept() Manifest    { return o.Manifest }
