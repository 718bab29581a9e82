package spec

import (
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// template converts a pod's definition, and uses it up. prefix is the path to it.
func (c *conversion) template(prefix string, meta *metav1.ObjectMeta, pod *corev1.PodSpec) Template {
	path := prefix + "spec."
	if len(pod.Containers) == 0 {
		c.flaw(path+"containers", "this %s has no containers", c.kind)
		return Template{}
	}
	grace := bounded(c.kubeDocument, path+"terminationGracePeriodSeconds", pod.TerminationGracePeriodSeconds, int(DefaultGrace/time.Second), maxManifestSeconds)
	t := Template{
		Labels:       c.labelSet(prefix+"metadata.labels", meta.Labels),
		Image:        pod.Containers[0].Image,
		NodeSelector: c.labelSet(path+"nodeSelector", pod.NodeSelector),
		Grace:        time.Duration(grace) * time.Second,
	}
	t.Requests = Resources(c.podRequests(path, pod))
	for i := range pod.InitContainers {
		if container := &pod.InitContainers[i]; isSidecar(container) {
			c.addContainer(&t, fmt.Sprint(path, "initContainers.", i), container, pod.HostNetwork)
		}
	}
	for i := range pod.Containers {
		c.addContainer(&t, fmt.Sprint(path, "containers.", i), &pod.Containers[i], pod.HostNetwork)
	}
	slices.Sort(t.HostPorts)
	t.HostPorts = slices.Compact(t.HostPorts)
	c.skipPodFields(pod)
	t.Config = configHash(meta.Annotations, pod)
	return t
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
			seconds := bounded(c.kubeDocument, path+"."+field+".initialDelaySeconds", &probe.InitialDelaySeconds, 0, maxManifestSeconds)
			t.ReadyDelay = max(t.ReadyDelay, time.Duration(seconds)*time.Second)
		}
	}
	wait("readinessProbe", container.ReadinessProbe)
	wait("startupProbe", container.StartupProbe)
	c.skip("livenessProbe", container.LivenessProbe != nil)
	c.skip("lifecycle", container.Lifecycle != nil)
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
