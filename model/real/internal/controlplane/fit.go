package controlplane

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	resourcehelpers "k8s.io/component-helpers/resource"
	schedulinghelpers "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"k8s.io/klog/v2"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"

	"example.com/simrun/model/internal/apiserver/api"
)

// bars tells the checkers of the rules of placement that the models lack, so that a pod
// which the scheduler is right to leave is no finding.
func (p *plane) bars(stored *api.Pod, storedNode *api.Node) bool {
	pod, node := p.Server.Typed(stored).(*corev1.Pod), p.Server.Typed(storedNode).(*corev1.Node)
	if pod.Spec.SchedulerName != corev1.DefaultSchedulerName || len(pod.Spec.SchedulingGates) > 0 {
		return true
	}
	repels := func(t *corev1.Taint) bool { return t.Effect != corev1.TaintEffectPreferNoSchedule }
	_, tainted := schedulinghelpers.FindMatchingUntoleratedTaint(klog.Logger{}, node.Spec.Taints, pod.Spec.Tolerations, repels, true)
	suits, _ := nodeaffinity.GetRequiredNodeAffinity(pod).Match(node)
	return tainted || !suits || (p.intricate(pod) && unschedulable(pod))
}

// intricate reports whether a pod may be under a rule for which the scheduler's word is taken.
// Another pod's anti-affinity can keep out one that has none.
func (p *plane) intricate(pod *corev1.Pod) bool {
	if p.survey.mentions("podAffinity", "podAntiAffinity", "topologySpreadConstraints", "resourceClaims") {
		return true
	}
	requests := resourcehelpers.PodRequests(pod, resourcehelpers.PodResourcesOptions{})
	delete(requests, corev1.ResourceCPU)
	delete(requests, corev1.ResourceMemory)
	return len(requests) > 0 || slices.ContainsFunc(pod.Spec.Volumes, func(v corev1.Volume) bool { return claimFor(pod, &v) != nil })
}

func unschedulable(pod *corev1.Pod) bool {
	_, condition := podutil.GetPodCondition(&pod.Status, corev1.PodScheduled)
	return condition != nil && condition.Reason == corev1.PodReasonUnschedulable
}
