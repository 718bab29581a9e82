package manifest

import (
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"example.com/simrun/scenarios/internal/kubeyaml"
	"example.com/simrun/scenarios/internal/spec"
)

// template converts a pod's definition, and uses it up. prefix is the path to it.
func (c *conversion) template(prefix string, meta *metav1.ObjectMeta, pod *corev1.PodSpec) spec.Template {
	path := prefix + "spec."
	if len(pod.Containers) == 0 {
		c.Flaw(path+"containers", "this %s has no containers", c.Kind)
		return spec.Template{}
	}
	grace := kubeyaml.Bounded(c.Object, path+"terminationGracePeriodSeconds", pod.TerminationGracePeriodSeconds, int(spec.DefaultGrace/time.Second), maxManifestSeconds)
	t := spec.Template{
		Labels:       c.LabelSet(prefix+"metadata.labels", meta.Labels),
		Image:        pod.Containers[0].Image,
		NodeSelector: c.LabelSet(path+"nodeSelector", pod.NodeSelector),
		Grace:        time.Duration(grace) * time.Second,
	}
	t.Requests = spec.Resources(c.PodRequests(path, pod))
	for i := range pod.InitContainers {
		if container := &pod.InitContainers[i]; kubeyaml.IsSidecar(container) {
			c.addPorts(&t, fmt.Sprint(path, "initContainers.", i), container, pod.HostNetwork)
		}
	}
	for i := range pod.Containers {
		c.addPorts(&t, fmt.Sprint(path, "containers.", i), &pod.Containers[i], pod.HostNetwork)
	}
	spec.TidyBindings(&t)
	c.checkImage(path+"containers.0", t.Image)
	t = orSkipped(c, "the probes, other containers and pod policies", t, func() spec.Template { return c.withDetails(t, path, pod) })
	for _, container := range t.Detail().Containers {
		for _, probe := range []*spec.Probe{container.Readiness, container.Startup} {
			if probe != nil {
				t.ReadyDelay = max(t.ReadyDelay, probe.InitialDelay)
			}
		}
	}
	c.skipPodFields(pod)
	t.Config = kubeyaml.ConfigHash(meta.Annotations, pod)
	return t
}

// addPorts adds the host ports of a container that lasts as long as its pod.
func (c *conversion) addPorts(t *spec.Template, path string, container *corev1.Container, hostNetwork bool) {
	for i := range container.Ports {
		port := &container.Ports[i]
		if hostNetwork && port.HostPort == 0 {
			port.HostPort = port.ContainerPort
		}
		if port.HostPort != 0 {
			c.CheckPort(fmt.Sprint(path, ".ports.", i, ".hostPort"), port.HostPort)
			protocol := orSkipped(c, "a port's protocol", spec.TCP, func() spec.Protocol {
				return oneOf(c, fmt.Sprint(path, ".ports.", i, ".protocol"), spec.Protocol(port.Protocol), spec.TCP, spec.UDP, spec.SCTP)
			})
			t.HostBindings = append(t.HostBindings, spec.NewHostBinding(port.HostIP, port.HostPort, protocol))
		}
	}
}

// skipPodFields notes the fields with no model that would change where or when a pod runs.
func (c *conversion) skipPodFields(pod *corev1.PodSpec) {
	c.needsReal("scheduling preferences", Prefers(pod))
	c.needsReal("preemption by priority", pod.PriorityClassName != "")
	c.needsReal("schedulerName", pod.SchedulerName != "" && pod.SchedulerName != corev1.DefaultSchedulerName)
	c.needsReal("schedulingGates", len(pod.SchedulingGates) > 0)
	c.needsReal(persistentVolumes, slices.ContainsFunc(pod.Volumes, func(v corev1.Volume) bool {
		return v.PersistentVolumeClaim != nil || v.Ephemeral != nil
	}))
	c.Skip("readinessGates (taken as open)", len(pod.ReadinessGates) > 0)
	c.Skip("resourceClaims", len(pod.ResourceClaims) > 0)
	c.Skip("runtimeClassName", pod.RuntimeClassName != nil)
	c.Skip("volumes", len(pod.Volumes) > 0)
}

const persistentVolumes = "persistent volumes"
