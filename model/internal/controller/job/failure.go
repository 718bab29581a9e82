package job

import (
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"example.com/simrun/model/internal/apiserver/api"
)

// hasFailed stands for isPodFailed: unless the Job waits for a pod's end, its deletion is a failure.
func hasFailed(job *api.JobSpec, pod *api.Pod) bool {
	return pod.Status.Phase == api.Failed || (!job.ReplaceOnlyFailed && pod.Deleting() && pod.Status.Phase != api.Succeeded)
}

// actionFor stands for matchPodFailurePolicy.
func actionFor(job *api.JobSpec, pod *api.Pod) batchv1.PodFailurePolicyAction {
	if job.PodFailurePolicy == nil {
		return batchv1.PodFailurePolicyActionCount
	}
	for _, rule := range job.PodFailurePolicy.Rules {
		if exitMatches(rule.OnExitCodes, pod) || conditionMatches(rule.OnPodConditions, pod) {
			return rule.Action
		}
	}
	return batchv1.PodFailurePolicyActionCount
}

func exitMatches(want *batchv1.PodFailurePolicyOnExitCodesRequirement, pod *api.Pod) bool {
	if want == nil {
		return false
	}
	for i, status := range pod.Status.Containers {
		named := want.ContainerName == nil || *want.ContainerName == pod.Template.Containers[i].Name
		failed := status.State == api.ContainerTerminated && status.ExitCode != 0
		if named && failed && slices.Contains(want.Values, status.ExitCode) == (want.Operator == batchv1.PodFailurePolicyOnExitCodesOpIn) {
			return true
		}
	}
	return false
}

// kubeletConditions are those that a pod has, true or false, once its kubelet has reported on it.
var kubeletConditions = map[corev1.PodConditionType]api.Conditions{
	corev1.PodInitialized: api.Initialized, corev1.ContainersReady: api.ContainersReady, corev1.PodReady: api.Ready,
}

func conditionMatches(patterns []batchv1.PodFailurePolicyOnPodConditionsPattern, pod *api.Pod) bool {
	return slices.ContainsFunc(patterns, func(p batchv1.PodFailurePolicyOnPodConditionsPattern) bool {
		if p.Type == corev1.DisruptionTarget {
			return p.Status == corev1.ConditionTrue && pod.Status.Conditions&api.DisruptionTarget != 0
		}
		condition, known := kubeletConditions[p.Type]
		status := corev1.ConditionFalse
		if pod.Status.Conditions&condition != 0 {
			status = corev1.ConditionTrue
		}
		return known && pod.Status.Acknowledged && p.Status == status
	})
}

// restartedTooOften stands for pastBackoffLimitOnFailure.
func restartedTooOften(job *api.JobSpec, pods []*api.Pod) bool {
	if job.Template.Detail().RestartPolicy != corev1.RestartPolicyOnFailure {
		return false
	}
	restarts := 0
	for _, pod := range pods {
		if pod.Status.Phase.Terminal() {
			continue
		}
		for _, status := range pod.Status.Containers {
			restarts += int(status.Restarts)
		}
	}
	return restarts >= max(job.BackoffLimit, 1)
}
