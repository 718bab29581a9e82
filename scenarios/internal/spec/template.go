package spec

import (
	"reflect"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
)

// Template is what the models know of a pod's definition. Saved scenarios hold its JSON.
type Template struct {
	Labels labels.Set
	// Image is that of the main container, which is the first of spec.containers.
	Image string
	// Requests are those of the whole pod.
	Requests  Resources
	HostPorts []int32
	// HostBindings narrows those of HostPorts that are not simply TCP on every address.
	HostBindings []HostBinding
	NodeSelector labels.Set
	Grace        time.Duration
	// ReadyDelay is the least time from starting to being ready.
	ReadyDelay time.Duration
	// Config stands for the rest of the definition: equal templates have equal
	// values. For a manifest it is a hash.
	Config string
	// Details is nil if it would be zero. It is shared, and never changes.
	Details *Details `json:",omitempty"`
}

// Details is what a plain pod with one container leaves unsaid. Each field's zero is Kubernetes' default.
type Details struct {
	// Containers has the init containers and sidecars in their order, then the apps. It is nil
	// for a lone main container with no probe or hook. See [Template.AllContainers].
	Containers []Container `json:",omitempty"`
	// RestartPolicy is OnFailure, Never, or empty for Always.
	RestartPolicy corev1.RestartPolicy `json:",omitempty"`
	// ActiveDeadline is a whole number of seconds, or zero for none.
	ActiveDeadline time.Duration `json:",omitempty"`
	// PriorityClass is one of the system classes, or empty. See [Template.Priority].
	PriorityClass string `json:",omitempty"`
	// QOSClass is empty where it follows from the requests. See [Template.QOS].
	QOSClass corev1.PodQOSClass `json:",omitempty"`
	// ReadinessGates are the types of the conditions that must also be true for the pod to be ready.
	ReadinessGates []string `json:",omitempty"`

	// NodeName is that of a workload's template, whose pods bypass the scheduler. A [Pod] has Node instead.
	NodeName string `json:",omitempty"`
	// Tolerations lacks those that admission and the DaemonSet controller add.
	Tolerations []corev1.Toleration `json:",omitempty"`
	// Affinity has only required terms, and Spread only DoNotSchedule constraints.
	Affinity *corev1.Affinity                  `json:",omitempty"`
	Spread   []corev1.TopologySpreadConstraint `json:",omitempty"`
	// HostNetwork says that the pod shares its node's network.
	HostNetwork bool `json:",omitempty"`
	// RefersToAPI says that a static pod names an API object, such as a ConfigMap.
	RefersToAPI bool `json:",omitempty"`
}

// ContainerRole is the part that a container plays in its pod.
type ContainerRole string

// The roles.
const (
	// AppContainer is one of spec.containers.
	AppContainer ContainerRole = ""
	// InitContainer runs to its end before the next container starts.
	InitContainer ContainerRole = "init"
	// SidecarContainer is an init container that runs on beside the apps.
	SidecarContainer ContainerRole = "sidecar"
)

// MainContainer names the main container of a template that lists none.
const MainContainer = "main"

// Container is one of a pod's containers.
type Container struct {
	// Name is unique in its pod.
	Name string
	Role ContainerRole `json:",omitempty"`
	// Image and Requests are zero for the main container in [Details]: the template has them.
	Image    string    `json:",omitempty"`
	Requests Resources `json:",omitzero"`
	// An init container has no probe and no hook.
	Startup, Readiness, Liveness *Probe `json:",omitempty"`
	PreStop                      *Hook  `json:",omitempty"`
}

// Probe is a probe's numbers, with Kubernetes' defaults filled in. Its times are whole seconds.
type Probe struct {
	InitialDelay, Period, Timeout      time.Duration
	SuccessThreshold, FailureThreshold int
	// Grace is that of a stop for failing the probe, or zero for the pod's.
	Grace time.Duration `json:",omitempty"`
	// Exec says that it runs a command, where any other makes a connection.
	Exec bool `json:",omitempty"`
}

// DefaultProbe has Kubernetes' defaults.
var DefaultProbe = Probe{Period: 10 * time.Second, Timeout: time.Second, SuccessThreshold: 1, FailureThreshold: 3}

// Hook is a lifecycle hook.
type Hook struct {
	// Sleep is how long it takes, in whole seconds. It is zero for a hook that does anything but sleep.
	Sleep time.Duration
}

// Detail is the template's details, which are zero if it has none.
func (t Template) Detail() Details {
	if t.Details == nil {
		return Details{}
	}
	return *t.Details
}

// WithDetails is the template with d as its details.
func (t Template) WithDetails(d Details) Template {
	if len(d.Containers) == 1 && d.Containers[0] == (Container{Name: d.Containers[0].Name}) {
		d.Containers = nil
	}
	t.Details = nil
	if !reflect.ValueOf(d).IsZero() {
		t.Details = &d
	}
	return t
}

// AllContainers is never empty. It gives the main container the template's image, and what the
// other apps and the sidecars leave of its requests.
func (t Template) AllContainers() []Container {
	if t.Details == nil || t.Details.Containers == nil {
		return []Container{{Name: MainContainer, Image: t.Image, Requests: t.Requests}}
	}
	all, left := slices.Clone(t.Details.Containers), t.Requests
	for _, c := range all {
		if c.Role != InitContainer {
			left = Resources{max(left.MilliCPU-c.Requests.MilliCPU, 0), max(left.Memory-c.Requests.Memory, 0)}
		}
	}
	main := &all[MainOf(all)]
	main.Image, main.Requests = t.Image, left
	return all
}

// MainOf is the index of the main container, or -1.
func MainOf(containers []Container) int {
	return slices.IndexFunc(containers, func(c Container) bool { return c.Role == AppContainer })
}

// CriticalPriority is the least priority of a critical pod.
const CriticalPriority = 2_000_000_000

const clusterCritical, nodeCritical = "system-cluster-critical", "system-node-critical"

// SystemClasses are the priority classes that every cluster has.
var SystemClasses = []string{clusterCritical, nodeCritical}

// Priority is that of a system class. The models know no other class, and give it zero.
func (t Template) Priority() int32 {
	switch t.Detail().PriorityClass {
	case clusterCritical:
		return CriticalPriority
	case nodeCritical:
		return CriticalPriority + 1000
	}
	return 0
}

// QOS is the pod's quality-of-service class.
func (t Template) QOS() corev1.PodQOSClass {
	switch {
	case t.Details != nil && t.Details.QOSClass != "":
		return t.Details.QOSClass
	case t.Requests == Resources{}:
		return corev1.PodQOSBestEffort
	}
	return corev1.PodQOSBurstable
}

// With is the template after a change. It reports false for one that is not of a template.
func (t Template) With(change Change) (Template, bool) {
	switch c := change.(type) {
	case SetImage:
		t.Image = string(c)
	case SetCPU:
		t.Requests.MilliCPU = int64(c)
	case SetMemory:
		t.Requests.Memory = int64(c)
	case SetHostPorts:
		t.HostPorts, t.HostBindings = c, nil
	case SetNodeSelector:
		t.NodeSelector = labels.Set(c)
	case SetGrace:
		t.Grace = time.Duration(c)
	case SetConfig:
		t.Config = string(c)
	case SetLabels:
		t.Labels = labels.Set(c)
	case SetTolerations:
		d := t.Detail()
		d.Tolerations = append([]corev1.Toleration(nil), c...)
		t = t.WithDetails(d)
	default:
		return t, false
	}
	return t, true
}
