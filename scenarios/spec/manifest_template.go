package spec

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Amounts past these are mistakes, and their sums would overflow.
const (
	maxManifestCores  = 1 << 20
	maxManifestMemory = 1 << 50
)

// template converts a pod's definition, and uses it up. prefix is the path to it.
func (c *conversion) template(prefix string, meta *metav1.ObjectMeta, pod *corev1.PodSpec) Template {
	path := prefix + "spec."
	if len(pod.Containers) == 0 {
		c.flaw(path+"containers", "this %s has no containers", c.kind)
		return Template{}
	}
	grace := bounded(c, path+"terminationGracePeriodSeconds", pod.TerminationGracePeriodSeconds, int(DefaultGrace/time.Second), maxManifestSeconds)
	t := Template{
		Labels:       c.labelSet(prefix+"metadata.labels", meta.Labels),
		Image:        pod.Containers[0].Image,
		NodeSelector: c.labelSet(path+"nodeSelector", pod.NodeSelector),
		Grace:        time.Duration(grace) * time.Second,
	}
	// As in upstream's PodRequests: an init container runs beside the sidecars before it.
	var peak Resources
	for i := range pod.InitContainers {
		container, at := &pod.InitContainers[i], fmt.Sprint(path, "initContainers.", i)
		requests := t.Requests.plus(c.requests(at, &container.Resources))
		if policy := container.RestartPolicy; policy != nil && *policy == corev1.ContainerRestartPolicyAlways {
			t.Requests = requests
			c.addContainer(&t, at, container, pod.HostNetwork)
		}
		peak = peak.atLeast(requests)
	}
	for i := range pod.Containers {
		container, at := &pod.Containers[i], fmt.Sprint(path, "containers.", i)
		t.Requests = t.Requests.plus(c.requests(at, &container.Resources))
		c.addContainer(&t, at, container, pod.HostNetwork)
	}
	t.Requests = c.podRequests(path, pod, t.Requests.atLeast(peak))
	slices.Sort(t.HostPorts)
	t.HostPorts = slices.Compact(t.HostPorts)
	c.skipPodFields(pod)
	t.Config = configHash(meta.Annotations, pod)
	return t
}

func (r Resources) plus(other Resources) Resources {
	return Resources{r.MilliCPU + other.MilliCPU, r.Memory + other.Memory}
}

func (r Resources) atLeast(other Resources) Resources {
	return Resources{max(r.MilliCPU, other.MilliCPU), max(r.Memory, other.Memory)}
}

// addContainer adds the ports and probes of a container that lasts as long as its pod.
func (c *conversion) addContainer(t *Template, path string, container *corev1.Container, hostNetwork bool) {
	switch image := container.Image; {
	case image == "":
		c.flaw(path+".image", "this container has no image")
	case strings.Contains(image, "{{"):
		c.flaw(path+".image", unrendered)
	case len(strings.Fields(image)) != 1:
		c.flaw(path+".image", "an image's name has no spaces")
	}
	for i := range container.Ports {
		port := &container.Ports[i]
		if hostNetwork && port.HostPort == 0 {
			port.HostPort = port.ContainerPort
		}
		if port.HostPort != 0 {
			c.checkPort(fmt.Sprint(path, ".ports.", i, ".hostPort"), port.HostPort)
			c.skip("a host port's protocol and address", port.HostIP != "" || port.Protocol != "" && port.Protocol != corev1.ProtocolTCP)
			t.HostPorts = append(t.HostPorts, port.HostPort)
		}
	}
	wait := func(field string, probe *corev1.Probe) {
		if probe != nil {
			seconds := bounded(c, path+"."+field+".initialDelaySeconds", &probe.InitialDelaySeconds, 0, maxManifestSeconds)
			t.ReadyDelay = max(t.ReadyDelay, time.Duration(seconds)*time.Second)
		}
	}
	wait("readinessProbe", container.ReadinessProbe)
	wait("startupProbe", container.StartupProbe)
	c.skip("livenessProbe", container.LivenessProbe != nil)
	c.skip("lifecycle", container.Lifecycle != nil)
}

// requests defaults a container's missing requests to its limits, and returns them.
func (c *conversion) requests(path string, r *corev1.ResourceRequirements) Resources {
	before := len(c.flaws)
	if c.resources(path+".resources.limits", r.Limits); len(c.flaws) > before {
		return Resources{}
	}
	requests := corev1.ResourceList{}
	maps.Copy(requests, r.Limits)
	maps.Copy(requests, r.Requests)
	r.Requests = requests
	for name := range requests {
		c.skip("resources other than cpu and memory", name != corev1.ResourceCPU && name != corev1.ResourceMemory)
	}
	return c.resources(path+".resources.requests", requests)
}

// podRequests applies pod-level resources and overhead to the containers' requests.
func (c *conversion) podRequests(path string, pod *corev1.PodSpec, containers Resources) Resources {
	total := containers
	if pod.Resources != nil {
		requests := c.resources(path+"resources.requests", pod.Resources.Requests)
		limits := c.resources(path+"resources.limits", pod.Resources.Limits)
		total = requests.or(containers).or(limits)
	}
	return total.plus(c.resources(path+"overhead", pod.Overhead))
}

// or fills the amounts that r leaves at zero.
func (r Resources) or(other Resources) Resources {
	return Resources{cmp.Or(r.MilliCPU, other.MilliCPU), cmp.Or(r.Memory, other.Memory)}
}

func (c *conversion) resources(path string, list corev1.ResourceList) Resources {
	return Resources{
		MilliCPU: c.amount(path, list, corev1.ResourceCPU, resource.Milli, maxManifestCores),
		Memory:   c.amount(path, list, corev1.ResourceMemory, 0, maxManifestMemory),
	}
}

func (c *conversion) amount(path string, list corev1.ResourceList, name corev1.ResourceName, scale resource.Scale, limit int64) int64 {
	quantity := list[name]
	if quantity.Sign() < 0 || quantity.CmpInt64(limit) > 0 {
		c.flaw(path+"."+string(name), "%s must be from 0 to %d", name, limit)
		return 0
	}
	return quantity.ScaledValue(scale)
}

// skipPodFields notes the fields that would change where or when a pod runs.
func (c *conversion) skipPodFields(pod *corev1.PodSpec) {
	c.skip("affinity", pod.Affinity != nil)
	c.skip("tolerations", len(pod.Tolerations) > 0)
	c.skip("topologySpreadConstraints", len(pod.TopologySpreadConstraints) > 0)
	c.skip("priorityClassName", pod.PriorityClassName != "")
	c.skip("schedulerName", pod.SchedulerName != "" && pod.SchedulerName != corev1.DefaultSchedulerName)
	c.skip("schedulingGates", len(pod.SchedulingGates) > 0)
	c.skip("readinessGates", len(pod.ReadinessGates) > 0)
	c.skip("restartPolicy", pod.RestartPolicy != "" && pod.RestartPolicy != corev1.RestartPolicyAlways)
	c.skip("activeDeadlineSeconds", pod.ActiveDeadlineSeconds != nil)
	c.skip("resourceClaims", len(pod.ResourceClaims) > 0)
	c.skip("volumes", len(pod.Volumes) > 0)
}
