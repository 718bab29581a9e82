package kubeyaml

import (
	"cmp"
	"fmt"
	"maps"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

// Amounts is an amount of CPU and memory.
type Amounts struct{ MilliCPU, Memory int64 }

// PodRequests stands for upstream's PodRequests. path leads to pod, and ends in a dot.
func (c *Object) PodRequests(path string, pod *corev1.PodSpec) Amounts {
	var lasting, peak Amounts
	for i := range pod.InitContainers {
		// An init container runs beside the sidecars before it.
		container := &pod.InitContainers[i]
		requests := lasting.plus(c.requests(fmt.Sprint(path, "initContainers.", i), &container.Resources))
		if IsSidecar(container) {
			lasting = requests
		}
		peak = peak.atLeast(requests)
	}
	for i := range pod.Containers {
		lasting = lasting.plus(c.requests(fmt.Sprint(path, "containers.", i), &pod.Containers[i].Resources))
	}
	return c.withPodLevel(path, pod, lasting.atLeast(peak))
}

// IsSidecar reports whether an init container lasts as long as its pod.
func IsSidecar(container *corev1.Container) bool {
	return container.RestartPolicy != nil && *container.RestartPolicy == corev1.ContainerRestartPolicyAlways
}

// Amounts past these are mistakes, and their sums would overflow.
const (
	maxManifestCores  = 1 << 20
	maxManifestMemory = 1 << 50
)

func (r Amounts) plus(other Amounts) Amounts {
	return Amounts{r.MilliCPU + other.MilliCPU, r.Memory + other.Memory}
}

func (r Amounts) atLeast(other Amounts) Amounts {
	return Amounts{max(r.MilliCPU, other.MilliCPU), max(r.Memory, other.Memory)}
}

// requests defaults a container's missing requests to its limits, and returns them.
func (c *Object) requests(path string, r *corev1.ResourceRequirements) Amounts {
	before := len(c.flaws)
	c.Resources(path+".resources.limits", r.Limits)
	if len(c.flaws) > before {
		return Amounts{}
	}
	requests := corev1.ResourceList{}
	maps.Copy(requests, r.Limits)
	maps.Copy(requests, r.Requests)
	r.Requests = requests
	for name := range requests { //maporder:ok every entry makes the same note
		c.Skip("resources other than cpu and memory", name != corev1.ResourceCPU && name != corev1.ResourceMemory)
	}
	return c.Resources(path+".resources.requests", requests)
}

// withPodLevel applies pod-level resources and overhead to the containers' requests.
func (c *Object) withPodLevel(path string, pod *corev1.PodSpec, containers Amounts) Amounts {
	total := containers
	if pod.Resources != nil {
		requests := c.Resources(path+"resources.requests", pod.Resources.Requests)
		limits := c.Resources(path+"resources.limits", pod.Resources.Limits)
		total = requests.or(containers).or(limits)
	}
	return total.plus(c.Resources(path+"overhead", pod.Overhead))
}

// or fills the amounts that r leaves at zero.
func (r Amounts) or(other Amounts) Amounts {
	return Amounts{cmp.Or(r.MilliCPU, other.MilliCPU), cmp.Or(r.Memory, other.Memory)}
}

// Resources checks a list of resources, and gives its CPU and memory.
func (c *Object) Resources(path string, list corev1.ResourceList) Amounts {
	return Amounts{
		MilliCPU: c.Amount(path, list, corev1.ResourceCPU, resource.Milli, maxManifestCores),
		Memory:   c.Amount(path, list, corev1.ResourceMemory, 0, maxManifestMemory),
	}
}

// Amount checks one resource of a list against a limit, and gives it in units of scale.
func (c *Object) Amount(path string, list corev1.ResourceList, name corev1.ResourceName, scale resource.Scale, limit int64) int64 {
	quantity := list[name]
	if quantity.Sign() < 0 || quantity.CmpInt64(limit) > 0 {
		c.Flaw(path+"."+string(name), "%s must be from 0 to %d", name, limit)
		return 0
	}
	return quantity.ScaledValue(scale)
}
