package spec

import "example.com/simrun/scenarios/internal/spec"

// Template is what the models know of a pod's definition.
//
// Its fields and methods:
//
//	Labels       labels.Set
//	// Image is that of the main container, which is the first of spec.containers.
//	Image        string
//	// Requests are those of the whole pod.
//	Requests     Resources
//	HostPorts    []int32
//	// HostBindings narrows those of HostPorts that are not simply TCP on every address.
//	HostBindings []HostBinding
//	NodeSelector labels.Set
//	Grace        time.Duration
//	// ReadyDelay is the least time from starting to being ready.
//	ReadyDelay   time.Duration
//	// Config stands for the rest of the definition: equal templates have equal
//	// values. For a manifest it is a hash.
//	Config       string
//	// Details is nil if it would be zero. It is shared, and never changes.
//	Details      *Details
//	Bindings() []HostBinding
//	Detail() Details
//	WithDetails(d Details) Template
//	AllContainers() []Container
//	Priority() int32
//	QOS() corev1.PodQOSClass
//	With(change Change) (Template, bool)
type Template = spec.Template

// HostBinding is a host port with its protocol and address, which is empty for every address.
// A port of a [Template] that has none is TCP on every address.
//
// Its fields:
//
//	Address  string
//	Port     int32
//	Protocol Protocol
type HostBinding = spec.HostBinding

// Protocol is that of a port.
// Its underlying type is string.
type Protocol = spec.Protocol

// The protocols.
const (
	TCP  Protocol = spec.TCP
	UDP  Protocol = spec.UDP
	SCTP Protocol = spec.SCTP
)

// Details is what a plain pod with one container leaves unsaid. Each field's zero is Kubernetes' default.
//
// Its fields:
//
//	// Containers has the init containers and sidecars in their order, then the apps. It is nil
//	// for a lone main container with no probe or hook. See [Template.AllContainers].
//	Containers     []Container
//	// RestartPolicy is OnFailure, Never, or empty for Always.
//	RestartPolicy  corev1.RestartPolicy
//	// ActiveDeadline is a whole number of seconds, or zero for none.
//	ActiveDeadline time.Duration
//	// PriorityClass is one of the system classes, or empty. See [Template.Priority].
//	PriorityClass  string
//	// QOSClass is empty where it follows from the requests. See [Template.QOS].
//	QOSClass       corev1.PodQOSClass
//	// ReadinessGates are the types of the conditions that must also be true for the pod to be ready.
//	ReadinessGates []string
//	// NodeName is that of a workload's template, whose pods bypass the scheduler. A [Pod] has Node instead.
//	NodeName       string
//	// Tolerations lacks those that admission and the DaemonSet controller add.
//	Tolerations    []corev1.Toleration
//	// Affinity has only required terms, and Spread only DoNotSchedule constraints.
//	Affinity       *corev1.Affinity
//	Spread         []corev1.TopologySpreadConstraint
//	// HostNetwork says that the pod shares its node's network.
//	HostNetwork    bool
//	// RefersToAPI says that a static pod names an API object, such as a ConfigMap.
//	RefersToAPI    bool
type Details = spec.Details

// ContainerRole is the part that a container plays in its pod.
// Its underlying type is string.
type ContainerRole = spec.ContainerRole

// The roles. An app is one of spec.containers. An init container runs to its end before the
// next container starts, and a sidecar is one that runs on beside the apps.
const (
	AppContainer     ContainerRole = spec.AppContainer
	InitContainer    ContainerRole = spec.InitContainer
	SidecarContainer ContainerRole = spec.SidecarContainer
)

// MainContainer names the main container of a template that lists none.
const MainContainer = spec.MainContainer

// CriticalPriority is the least priority of a critical pod.
const CriticalPriority = spec.CriticalPriority

// Container is one of a pod's containers.
//
// Its fields:
//
//	// Name is unique in its pod.
//	Name      string
//	Role      ContainerRole
//	// Image and Requests are zero for the main container in [Details]: the template has them.
//	Image     string
//	Requests  Resources
//	// An init container has no probe and no hook.
//	Startup   *Probe
//	Readiness *Probe
//	Liveness  *Probe
//	PreStop   *Hook
type Container = spec.Container

// Probe is a probe's numbers, with Kubernetes' defaults filled in. Its times are whole seconds.
//
// Its fields:
//
//	InitialDelay     time.Duration
//	Period           time.Duration
//	Timeout          time.Duration
//	SuccessThreshold int
//	FailureThreshold int
//	// Grace is that of a stop for failing the probe, or zero for the pod's.
//	Grace            time.Duration
//	// Exec says that it runs a command, where any other makes a connection.
//	Exec             bool
type Probe = spec.Probe

// Hook is a lifecycle hook.
//
// Its fields:
//
//	// Sleep is how long it takes, in whole seconds. It is zero for a hook that does anything but sleep.
//	Sleep time.Duration
type Hook = spec.Hook
