package shim

import (
	"time"

	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/node/cri"
	"example.com/simrun/sim"
)

// jobLifetime is how long a Job's container runs.
const jobLifetime = 10 * time.Second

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

func lifetime(pod *v1.Pod, role api.Role) time.Duration {
	if owner := metav1.GetControllerOfNoCopy(pod); owner != nil && owner.Kind == "Job" && role == api.App {
		return jobLifetime
	}
	return sim.Never
}

// probed reports whether a probe decides when a container counts as ready.
func probed(c *v1.Container) bool { return c.ReadinessProbe != nil || c.StartupProbe != nil }

func anyProbed(pod *v1.Pod) bool {
	return !podutil.VisitContainers(&pod.Spec, podutil.AllContainers, func(c *v1.Container, _ podutil.ContainerType) bool { return !probed(c) })
}
