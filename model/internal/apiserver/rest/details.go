package rest

import (
	"reflect"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"example.com/simrun/scenarios/spec"
)

// overlayDetails spells out each of a template's details that differs from what out was read as.
func overlayDetails(out *corev1.PodSpec, was, now spec.Template) {
	had, has := was.Detail(), now.Detail()
	if !reflect.DeepEqual(had.Containers, has.Containers) {
		overlayContainers(out, now.AllContainers())
	}
	if had.RestartPolicy != has.RestartPolicy {
		out.RestartPolicy = has.RestartPolicy
	}
	if had.ActiveDeadline != has.ActiveDeadline {
		out.ActiveDeadlineSeconds = optionalSeconds(has.ActiveDeadline)
	}
	if had.PriorityClass != has.PriorityClass {
		out.PriorityClassName = has.PriorityClass
	}
	if !slices.Equal(had.ReadinessGates, has.ReadinessGates) {
		out.ReadinessGates = nil
		for _, gate := range has.ReadinessGates {
			out.ReadinessGates = append(out.ReadinessGates, corev1.PodReadinessGate{ConditionType: corev1.PodConditionType(gate)})
		}
	}
	if had.NodeName != has.NodeName {
		out.NodeName = has.NodeName
	}
	if had.HostNetwork != has.HostNetwork {
		out.HostNetwork = has.HostNetwork
	}
	if has.RefersToAPI && !had.RefersToAPI {
		out.ServiceAccountName = "default"
	}
	overlayScheduling(out, had, has)
}

func overlayScheduling(out *corev1.PodSpec, had, has spec.Details) {
	own := (&corev1.PodSpec{Tolerations: has.Tolerations, Affinity: has.Affinity, TopologySpreadConstraints: has.Spread}).DeepCopy()
	if !reflect.DeepEqual(had.Tolerations, has.Tolerations) {
		out.Tolerations = own.Tolerations
	}
	if !reflect.DeepEqual(had.Affinity, has.Affinity) {
		out.Affinity = own.Affinity
	}
	if !reflect.DeepEqual(had.Spread, has.Spread) {
		out.TopologySpreadConstraints = own.TopologySpreadConstraints
	}
}

// overlayContainers gives a pod just these containers. One that it has keeps what the models do not know.
func overlayContainers(out *corev1.PodSpec, containers []spec.Container) {
	written := slices.Concat(out.InitContainers, out.Containers)
	out.InitContainers, out.Containers = nil, nil
	for _, c := range containers {
		var full corev1.Container
		if i := slices.IndexFunc(written, func(have corev1.Container) bool { return have.Name == c.Name }); i >= 0 {
			full = written[i]
		}
		full.Name, full.Image, full.RestartPolicy, full.Lifecycle = c.Name, c.Image, nil, nil
		full.Resources.Requests = setResources(full.Resources.Requests, c.Requests)
		full.StartupProbe, full.ReadinessProbe, full.LivenessProbe = probeOf(c.Startup), probeOf(c.Readiness), probeOf(c.Liveness)
		if c.PreStop != nil {
			sleep := &corev1.SleepAction{Seconds: int64(c.PreStop.Sleep / time.Second)}
			full.Lifecycle = &corev1.Lifecycle{PreStop: &corev1.LifecycleHandler{Sleep: sleep}}
		}
		if c.Role == spec.SidecarContainer {
			full.RestartPolicy = new(corev1.ContainerRestartPolicyAlways)
		}
		if c.Role == spec.AppContainer {
			out.Containers = append(out.Containers, full)
		} else {
			out.InitContainers = append(out.InitContainers, full)
		}
	}
}

// probeOf gives a probe a command or a port, of which the simulated runtime takes no notice.
func probeOf(p *spec.Probe) *corev1.Probe {
	if p == nil {
		return nil
	}
	handler := corev1.ProbeHandler{TCPSocket: &corev1.TCPSocketAction{Port: intstr.FromInt32(80)}}
	if p.Exec {
		handler = corev1.ProbeHandler{Exec: &corev1.ExecAction{Command: []string{"true"}}}
	}
	return &corev1.Probe{
		ProbeHandler:        handler,
		InitialDelaySeconds: seconds(p.InitialDelay), PeriodSeconds: seconds(p.Period), TimeoutSeconds: seconds(p.Timeout),
		SuccessThreshold: int32(p.SuccessThreshold), FailureThreshold: int32(p.FailureThreshold),
		TerminationGracePeriodSeconds: optionalSeconds(p.Grace),
	}
}

// followRequests moves a container's limits with its requests, so that it stays valid and its pod keeps its class.
func followRequests(c *corev1.Container, class corev1.PodQOSClass) {
	for _, name := range []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory} {
		request, requested := c.Resources.Requests[name]
		limit, limited := c.Resources.Limits[name]
		switch {
		case !requested:
			delete(c.Resources.Limits, name)
		case class != corev1.PodQOSGuaranteed && (!limited || limit.Cmp(request) >= 0):
		case c.Resources.Limits == nil:
			c.Resources.Limits = corev1.ResourceList{name: request}
		default:
			c.Resources.Limits[name] = request
		}
	}
}

// optionalSeconds is nil for zero.
func optionalSeconds(d time.Duration) *int64 {
	if d == 0 {
		return nil
	}
	return new(int64(d / time.Second))
}
