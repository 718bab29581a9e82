package standin

import (
	"context"
	"slices"

	v1 "k8s.io/api/core/v1"
	statsapi "k8s.io/kubelet/pkg/apis/stats/v1alpha1"
	"k8s.io/kubernetes/pkg/kubelet"
	kubecontainer "k8s.io/kubernetes/pkg/kubelet/container"

	"example.com/simrun/model/real/internal/node/private"
	"example.com/simrun/model/real/internal/node/shim"
)

// VolumesWarning is given to a run in which a container needed them.
const VolumesWarning = "volumes, and variables from ConfigMaps and Secrets, were stood in for: a pod starts whether or not they exist, and waits for no mount"

// tokenPath is where admission mounts the volume that it gives every pod.
const tokenPath = "/var/run/secrets/kubernetes.io/serviceaccount"

// Containers has a kubelet's containers made with no files and no environment, which
// nothing would read.
func Containers(k *kubelet.Kubelet, runtime *shim.Client, warn func(string)) {
	helper := private.Field[kubecontainer.RuntimeHelper](k, "containerRuntime", "runtimeHelper")
	*helper = bareContainers{*helper, runtime, warn}
}

type bareContainers struct {
	kubecontainer.RuntimeHelper
	runtime *shim.Client
	warn    func(string)
}

func (b bareContainers) GenerateRunContainerOptions(ctx context.Context, pod *v1.Pod, container *v1.Container, podIP string, _ []string, _ kubecontainer.ImageVolumes) (*kubecontainer.RunContainerOptions, func(), error) {
	b.runtime.Creating(pod, container)
	if needsObjects(container) {
		b.warn(VolumesWarning)
	}
	// With no address and no network of the host's, it is given no copy of /etc/hosts.
	bare := *pod
	bare.Spec.HostNetwork = false
	return b.RuntimeHelper.GenerateRunContainerOptions(ctx, &bare, &v1.Container{Name: container.Name}, podIP, nil, nil)
}

func needsObjects(c *v1.Container) bool {
	return len(c.VolumeDevices)+len(c.EnvFrom) > 0 ||
		slices.ContainsFunc(c.VolumeMounts, func(m v1.VolumeMount) bool { return m.MountPath != tokenPath }) ||
		slices.ContainsFunc(c.Env, func(e v1.EnvVar) bool {
			return e.ValueFrom != nil && e.ValueFrom.FieldRef == nil && e.ValueFrom.ResourceFieldRef == nil
		})
}

// PodCPUAndMemoryStats says that a pod uses no memory, so that any limit can be lowered.
func (bareContainers) PodCPUAndMemoryStats(context.Context, *v1.Pod, *kubecontainer.PodStatus) (*statsapi.PodStats, error) {
	return &statsapi.PodStats{Memory: &statsapi.MemoryStats{UsageBytes: new(uint64(0))}}, nil
}
