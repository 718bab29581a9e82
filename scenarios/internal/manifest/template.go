package manifest

import (
	"fmt"
	"strings"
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
			c.addContainer(&t, fmt.Sprint(path, "initContainers.", i), container, pod.HostNetwork)
		}
	}
	for i := range pod.Containers {
		c.addContainer(&t, fmt.Sprint(path, "containers.", i), &pod.Containers[i], pod.HostNetwork)
	}
	spec.TidyBindings(&t)
	c.skipPodFields(pod)
	t.Config = kubeyaml.ConfigHash(meta.Annotations, pod)
	return t
}

// addContainer adds the ports and probes of a container that lasts as long as its pod.
func (c *conversion) addContainer(t *spec.Template, path string, container *corev1.Container, hostNetwork bool) {
	switch image := container.Image; {
	case image == "":
		c.Flaw(path+".image", "this container has no image")
	case strings.Contains(image, "{{"):
		c.Flaw(path+".image", kubeyaml.Unrendered)
	case len(strings.Fields(image)) != 1:
		c.Flaw(path+".image", "an image's name has no spaces")
	}
	for i := range container.Ports {
		port := &container.Ports[i]
		if hostNetwork && port.HostPort == 0 {
			port.HostPort = port.ContainerPort
		}
		if port.HostPort != 0 {
			c.CheckPort(fmt.Sprint(path, ".ports.", i, ".hostPort"), port.HostPort)
			protocol := c.Keyword(fmt.Sprint(path, ".ports.", i, ".protocol"), string(port.Protocol), string(spec.TCP), string(spec.UDP), string(spec.SCTP))
			t.HostBindings = append(t.HostBindings, spec.NewHostBinding(port.HostIP, port.HostPort, spec.Protocol(protocol)))
		}
	}
	wait := func(field string, probe *corev1.Probe) {
		if probe != nil {
			seconds := kubeyaml.Bounded(c.Object, path+"."+field+".initialDelaySeconds", &probe.InitialDelaySeconds, 0, maxManifestSeconds)
			t.ReadyDelay = max(t.ReadyDelay, time.Duration(seconds)*time.Second)
		}
	}
	wait("readinessProbe", container.ReadinessProbe)
	wait("startupProbe", container.StartupProbe)
	c.Skip("livenessProbe", container.LivenessProbe != nil)
	c.Skip("lifecycle", container.Lifecycle != nil)
}

// skipPodFields notes the fields that would change where or when a pod runs.
func (c *conversion) skipPodFields(pod *corev1.PodSpec) {
	c.Skip("affinity", pod.Affinity != nil)
	c.Skip("tolerations", len(pod.Tolerations) > 0)
	c.Skip("topologySpreadConstraints", len(pod.TopologySpreadConstraints) > 0)
	c.Skip("priorityClassName", pod.PriorityClassName != "")
	c.Skip("schedulerName", pod.SchedulerName != "" && pod.SchedulerName != corev1.DefaultSchedulerName)
	c.Skip("schedulingGates", len(pod.SchedulingGates) > 0)
	c.Skip("readinessGates", len(pod.ReadinessGates) > 0)
	c.Skip("restartPolicy", pod.RestartPolicy != "" && pod.RestartPolicy != corev1.RestartPolicyAlways)
	c.Skip("activeDeadlineSeconds", pod.ActiveDeadlineSeconds != nil)
	c.Skip("resourceClaims", len(pod.ResourceClaims) > 0)
	c.Skip("volumes", len(pod.Volumes) > 0)
}
