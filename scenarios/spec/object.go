package spec

import (
	"example.com/simrun/scenarios/internal/format"
	"example.com/simrun/scenarios/internal/manifest"
	"example.com/simrun/scenarios/internal/spec"
)

// Kind is a kind of object, as a reference spells it. A kind with no model is
// its lower-case name, followed by ".GROUP" unless it is in the core group.
//
// Its method gives the constant for a modelled kind that is spelled that way, such as "job.batch":
//
//	Canonical() Kind
type Kind = spec.Kind

// The modelled kinds.
const (
	KindPod                   Kind = spec.KindPod
	KindReplicationController Kind = spec.KindReplicationController
	KindReplicaSet            Kind = spec.KindReplicaSet
	KindDeployment            Kind = spec.KindDeployment
	KindService               Kind = spec.KindService
	KindNode                  Kind = spec.KindNode
	KindStatefulSet           Kind = spec.KindStatefulSet
	KindDaemonSet             Kind = spec.KindDaemonSet
	KindJob                   Kind = spec.KindJob
	KindPodDisruptionBudget   Kind = spec.KindPodDisruptionBudget
)

// DefaultNamespace is the namespace of a namespaced object that names none.
const DefaultNamespace = spec.DefaultNamespace

// Ref names an object. Namespace is empty for a node.
//
// Its fields and methods:
//
//	Kind      Kind
//	Namespace string
//	Name      string
//	String() string
type Ref = spec.Ref

// Object is a [Node], [Pod], [ReplicaSet], [Deployment], [StatefulSet], [DaemonSet], [Job],
// [Service], [PodDisruptionBudget] or [Other].
//
// Its methods:
//
//	Ref() Ref
type Object = spec.Object

// Source is where a kubelet learns of a pod.
type Source = spec.Source

// The sources. A pod from any but the API server is a static pod.
const (
	SourceAPI  Source = spec.SourceAPI
	SourceFile Source = spec.SourceFile
	SourceHTTP Source = spec.SourceHTTP
	SourceEtcd Source = spec.SourceEtcd
)

// Resources is an amount of CPU and memory. In a node's capacity, zero means
// unlimited.
//
// Its fields:
//
//	MilliCPU int64
//	Memory   int64
type Resources = spec.Resources

// DefaultMaxPods and DefaultGrace are Kubernetes' defaults.
const (
	DefaultMaxPods = spec.DefaultMaxPods
	DefaultGrace   = spec.DefaultGrace
)

// Node is a machine with a kubelet.
//
// Its fields and methods:
//
//	Name          string
//	Sources       []Source
//	Capacity      Resources
//	MaxPods       int
//	Labels        labels.Set
//	Unschedulable bool
//	Taints        []corev1.Taint
//	Ref() Ref
type Node = spec.Node

// Manifest is an object's JSON as its author wrote it. It is kept only for a
// reader that asks, since it may hold secrets.
// Its underlying type is []byte.
type Manifest = spec.Manifest

// Pod is a pod that no controller owns.
//
// Its fields and methods:
//
//	Namespace string
//	Name      string
//	Node      string
//	Source    Source
//	Template  Template
//	Manifest  Manifest
//	Ref() Ref
type Pod = spec.Pod

// ServiceType says whether a Service needs a load balancer.
type ServiceType = spec.ServiceType

// The types of Service.
const (
	LoadBalancer ServiceType = spec.LoadBalancer
	ClusterIP    ServiceType = spec.ClusterIP
	NodePort     ServiceType = spec.NodePort
)

// Service is a Service, of which the load balancer and the endpoints are modelled. One with no
// Selector has no endpoints.
//
// Its fields and methods:
//
//	Namespace string
//	Name      string
//	Port      int32
//	Type      ServiceType
//	Manifest  Manifest
//	Selector  labels.Set
//	PublishNotReadyAddresses bool
//	Ref() Ref
type Service = spec.Service

// Other is an object of a kind with no model, such as a custom resource. Only a
// reader that keeps manifests yields one.
//
// Its fields and methods:
//
//	Kind      Kind
//	Namespace string
//	Name      string
//	Manifest  Manifest
//	Ref() Ref
type Other = spec.Other

// Kinds lists the modelled kinds.
func Kinds() []Kind { return format.Kinds() }

// FromManifest turns one object's JSON into an [Object] that keeps it as its
// Manifest. A kind with no model gives an [Other]. Owners are ignored, and so is
// all status but a node's capacity.
func FromManifest(json []byte) (Object, error) { return manifest.FromManifest(json) }
