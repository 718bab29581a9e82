package rest

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"example.com/simrun/model/internal/apiserver/api"
)

var phases = [...]corev1.PodPhase{
	api.Pending: corev1.PodPending, api.Running: corev1.PodRunning, api.Succeeded: corev1.PodSucceeded, api.Failed: corev1.PodFailed,
}

var podConditions = map[corev1.PodConditionType]api.Conditions{
	corev1.PodInitialized: api.Initialized, corev1.ContainersReady: api.ContainersReady, corev1.PodReady: api.Ready,
}

// reportPod leaves a status that a client wrote, for as long as the models agree with it.
func (s *Server) reportPod(out *corev1.Pod, pod *api.Pod) {
	admitPod(&out.Spec)
	written := podStatus(out)
	written.ReadySince = pod.Status.ReadySince
	if neverWritten := out.Status.QOSClass == ""; neverWritten || !written.Equal(&pod.Status) {
		s.reportAsKubelet(out, pod)
	}
	if s.real == nil {
		out.Status.QOSClass = qosClass(&out.Spec)
	}
}

// reportAsKubelet writes the status that a kubelet would.
func (s *Server) reportAsKubelet(out *corev1.Pod, pod *api.Pod) {
	status, created := &out.Status, s.timeAt(pod.Created)
	status.Phase = phases[pod.Status.Phase]
	if pod.Status.Phase == api.Pending {
		status.Conditions, status.ContainerStatuses = nil, nil
		return
	}
	since, running := s.timeAt(max(pod.Created, pod.Status.ReadySince)), pod.Status.Phase == api.Running
	for _, c := range []corev1.PodCondition{
		{Type: corev1.PodInitialized, Status: corev1.ConditionTrue, LastTransitionTime: created},
		{Type: corev1.PodReady, Status: conditionStatus(pod.Status.Ready()), LastTransitionTime: since},
		{Type: corev1.ContainersReady, Status: conditionStatus(pod.Status.Ready()), LastTransitionTime: since},
		{Type: corev1.PodScheduled, Status: corev1.ConditionTrue, LastTransitionTime: created},
	} {
		status.Conditions = upsert(status.Conditions, c, func(have corev1.PodCondition) bool { return have.Type == c.Type })
	}
	status.StartTime, status.ContainerStatuses = &created, nil
	if !running {
		return
	}
	status.PodIP = address("10.244", pod.Key)
	status.PodIPs = []corev1.PodIP{{IP: status.PodIP}}
	for _, c := range out.Spec.Containers {
		status.ContainerStatuses = append(status.ContainerStatuses, corev1.ContainerStatus{
			Name: c.Name, Image: c.Image, Ready: pod.Status.Ready(), Started: new(true), RestartCount: pod.Status.Container(0).Restarts,
			State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: created}},
		})
	}
}

// podStatus is what the models know of a status, but for ReadySince.
func podStatus(pod *corev1.Pod) (status api.PodStatus) {
	status.Phase = api.Phase(max(slices.Index(phases[:], pod.Status.Phase), 0))
	for _, c := range pod.Status.Conditions {
		status.Conditions = status.Conditions.With(podConditions[c.Type], c.Status == corev1.ConditionTrue)
	}
	// A kubelet sorts them by name.
	for _, c := range pod.Status.ContainerStatuses {
		if i := slices.IndexFunc(pod.Spec.Containers, func(have corev1.Container) bool { return have.Name == c.Name }); i >= 0 {
			status.SetContainer(i, api.ContainerStatus{Ready: c.Ready, Restarts: c.RestartCount})
		}
	}
	return status
}
