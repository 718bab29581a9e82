package standin

import (
	"context"
	"slices"

	v1 "k8s.io/api/core/v1"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"
	"k8s.io/kubernetes/pkg/kubelet"
	"k8s.io/kubernetes/pkg/kubelet/prober"

	"example.com/simrun/model/real/internal/node/private"
	"example.com/simrun/model/real/internal/node/shim"
	"example.com/simrun/scenarios/spec"
)

// Probes has a kubelet's own prober ask the runtime, whatever the type of a probe. A
// container with no readiness probe counts as ready once the runtime says that it is.
func Probes(k *kubelet.Kubelet, runtime *shim.Shim) {
	manager := private.Field[prober.Manager](k, "probeManager")
	*manager = probes{*manager, runtime}
}

type probes struct {
	prober.Manager
	runtime *shim.Shim
}

func (p probes) AddPod(ctx context.Context, pod *v1.Pod) {
	probed := *pod
	probed.Spec.Containers, probed.Spec.InitContainers = byExec(pod.Spec.Containers), byExec(pod.Spec.InitContainers)
	p.Manager.AddPod(ctx, &probed)
}

func byExec(containers []v1.Container) []v1.Container {
	containers = slices.Clone(containers)
	for i := range containers {
		c := &containers[i]
		c.ReadinessProbe = running(c.ReadinessProbe, spec.ReadinessProbe)
		c.LivenessProbe, c.StartupProbe = running(c.LivenessProbe, spec.LivenessProbe), running(c.StartupProbe, spec.StartupProbe)
	}
	return containers
}

func running(probe *v1.Probe, kind spec.ProbeKind) *v1.Probe {
	if probe == nil {
		return nil
	}
	changed := *probe
	changed.ProbeHandler = v1.ProbeHandler{Exec: &v1.ExecAction{Command: shim.ProbeCommand(kind)}}
	return &changed
}

func (p probes) UpdatePodStatus(ctx context.Context, pod *v1.Pod, status *v1.PodStatus) {
	p.Manager.UpdatePodStatus(ctx, pod, status)
	for c := range podutil.ContainerIter(&pod.Spec, podutil.InitContainers|podutil.Containers) {
		for _, statuses := range [...][]v1.ContainerStatus{status.InitContainerStatuses, status.ContainerStatuses} {
			i := slices.IndexFunc(statuses, func(s v1.ContainerStatus) bool { return s.Name == c.Name })
			if i >= 0 && c.ReadinessProbe == nil && statuses[i].State.Running != nil && !p.runtime.Serving(shim.ID(&statuses[i])) {
				statuses[i].Ready = false
			}
		}
	}
}
