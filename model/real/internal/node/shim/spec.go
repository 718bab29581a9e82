package shim

import (
	"time"

	v1 "k8s.io/api/core/v1"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/node/cri"
	"example.com/simrun/sim"
)

// creation is a container that the kubelet is about to create.
type creation struct {
	pod       *v1.Pod
	container *v1.Container
}

// Creating says what a pod's next container is made from, which the CRI does not.
func (c *Client) Creating(pod *v1.Pod, container *v1.Container) {
	c.creating[pod.UID] = creation{pod, container}
}

// specsOf lists a pod's containers. An ephemeral one counts as a sidecar that never restarts.
func specsOf(pod *v1.Pod, types podutil.ContainerType) (specs []api.Container) {
	for c, kind := range podutil.ContainerIter(&pod.Spec, types) {
		spec := api.Container{Name: c.Name, Image: c.Image, Restart: restartPolicy(pod, c)}
		switch {
		case kind == podutil.EphemeralContainers:
			spec.Role, spec.Restart = api.Sidecar, api.RestartNever
		case kind == podutil.InitContainers && podutil.IsRestartableInitContainer(c):
			spec.Role = api.Sidecar
		case kind == podutil.InitContainers:
			spec.Role, spec.Restart = api.Init, max(spec.Restart, api.RestartOnFailure)
		}
		specs = append(specs, spec)
	}
	return specs
}

func restartPolicy(pod *v1.Pod, c *v1.Container) api.RestartPolicy {
	switch {
	case podutil.ContainerShouldRestart(*c, pod.Spec, 0):
		return api.RestartAlways
	case podutil.ContainerShouldRestart(*c, pod.Spec, cri.ExitCrashed):
		return api.RestartOnFailure
	}
	return api.RestartNever
}

// lifetime has the init containers of the start succeed at once: they ran before 0s.
func (s *Shim) lifetime(pod *api.Pod, c *api.Container) (time.Duration, int32) {
	if s.machine.Config.WarmingUp && c.Role == api.Init {
		return sim.Never, 0
	}
	return s.machine.Runtime.Lifetime(pod, c)
}

// probed reports whether a probe decides when a container counts as ready.
func probed(c *v1.Container) bool { return c.ReadinessProbe != nil || c.StartupProbe != nil }

func anyProbed(pod *v1.Pod) bool {
	return !podutil.VisitContainers(&pod.Spec, podutil.AllContainers, func(c *v1.Container, _ podutil.ContainerType) bool { return !probed(c) })
}
