package statefulset

import (
	"cmp"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/intstr"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

// view is a StatefulSet and its pods as one sync read them. Its methods are the
// decisions of updateStatefulSet.
type view struct {
	set             *api.StatefulSet
	current, update *api.ControllerRevision
	now             time.Duration
	// healthyAfter is how long a pod must have been ready for an update or a scale-down to count it as well.
	healthyAfter time.Duration
	// replicas has a place for each wanted ordinal, which is nil if there is no such pod.
	replicas []*api.Pod
	// condemned has the pods of the other ordinals, highest first.
	condemned []*api.Pod
}

func (v *view) sort(pods []*api.Pod) {
	v.replicas = make([]*api.Pod, v.set.Spec.Replicas)
	for _, pod := range pods {
		if i := v.set.Ordinal(pod.Key) - v.set.Spec.FirstOrdinal; i >= 0 && i < len(v.replicas) {
			v.replicas[i] = pod
		} else {
			v.condemned = append(v.condemned, pod)
		}
	}
	slices.SortFunc(v.condemned, func(a, b *api.Pod) int { return cmp.Compare(v.set.Ordinal(b.Key), v.set.Ordinal(a.Key)) })
}

func (v *view) unavailable(pod *api.Pod) bool {
	return pod == nil || pod.Deleting() || !pod.Available(v.set.Spec.MinReady, v.now)
}

// unhealthy stands for the negation of isHealthy, which later became isUnavailable.
func (v *view) unhealthy(pod *api.Pod) bool {
	return pod == nil || pod.Deleting() || !pod.Available(v.healthyAfter, v.now)
}

// outdated reports whether an update has yet to delete a pod.
func (v *view) outdated(pod *api.Pod) bool {
	return pod != nil && !pod.Deleting() && revisionOf(pod) != v.update.Key.Name
}

func revisionOf(pod *api.Pod) string { return pod.Labels[api.RevisionLabel] }

// revisionFor is the revision from which replica i would be made. It stands for
// newVersionedStatefulSetPod, which goes by the status if there is no partition at all.
func (v *view) revisionFor(i int) *api.ControllerRevision {
	kept := v.set.Spec.Partition
	if v.set.Spec.BareStrategy {
		kept = v.set.Status.Current
	}
	if v.set.Spec.Strategy == spec.RollingUpdate && i < kept {
		return v.current
	}
	return v.update
}

// toRepair stands for processReplica. It lists the replicas that are missing, or have ended
// and must be deleted. An ordered set goes no further than its first that is not well.
func (v *view) toRepair() (places []int, proceed bool) {
	for i, pod := range v.replicas {
		if pod == nil || (pod.Status.Phase.Terminal() && !pod.Deleting()) {
			places = append(places, i)
		}
		if !v.set.Spec.Parallel && (v.unavailable(pod) || pod.Status.Phase != api.Running) {
			return places, false
		}
	}
	return places, true
}

// toRemove stands for processCondemned. It lists places in condemned. An ordered set deletes only
// the highest, and waits if that one is unavailable and is not the lowest unhealthy one.
func (v *view) toRemove() (places []int, proceed bool) {
	if v.set.Spec.Parallel || len(v.condemned) == 0 {
		for i, pod := range v.condemned {
			if !pod.Deleting() {
				places = append(places, i)
			}
		}
		return places, true
	}
	highest := v.condemned[0]
	firstUnhealthy := v.unhealthy(highest) && !slices.ContainsFunc(v.condemned[1:], v.unhealthy)
	if highest.Deleting() || (v.unavailable(highest) && !firstUnhealthy) {
		return nil, false
	}
	return []int{0}, false
}

// updatable lists the replicas from the partition on, highest first.
func (v *view) updatable() []*api.Pod {
	pods := slices.Clone(v.replicas[min(v.set.Spec.Partition, len(v.replicas)):])
	slices.Reverse(pods)
	return pods
}

// toUpdateSingly is the highest outdated pod, provided that all above it are healthy.
func (v *view) toUpdateSingly() []*api.Pod {
	for _, pod := range v.updatable() {
		if v.outdated(pod) {
			return []*api.Pod{pod}
		}
		if v.unhealthy(pod) {
			break
		}
	}
	return nil
}

// toUpdateWithinBudget stands for updateStatefulSetAfterInvariantEstablished. Outdated pods that
// are unavailable already go whatever the budget. An ordered set comes this far only with none.
func (v *view) toUpdateWithinBudget() []*api.Pod {
	budget, _ := intstr.GetScaledValueFromIntOrPercent(&v.set.Spec.MaxUnavailable, len(v.replicas), false)
	budget = max(budget, 1)
	for _, pod := range v.replicas {
		if v.unavailable(pod) {
			budget--
		}
	}
	var broken, serving []*api.Pod
	for _, pod := range v.updatable() {
		switch {
		case !v.outdated(pod):
		case v.unavailable(pod):
			broken = append(broken, pod)
		case len(serving) < budget:
			serving = append(serving, pod)
		}
	}
	return append(broken, serving...)
}

// status stands for computeReplicaStatus.
func (v *view) status(pods []*api.Pod) api.StatefulSetStatus {
	status := api.StatefulSetStatus{CurrentRevision: v.current.Key.Name, UpdateRevision: v.update.Key.Name}
	status.Replicas, status.ObservedGeneration = len(pods), v.set.Generation
	for _, pod := range pods {
		if pod.Status.Phase == api.Running && pod.Status.Ready() {
			status.Ready++
			if pod.Available(v.set.Spec.MinReady, v.now) {
				status.Available++
			}
		}
		if !pod.Deleting() && revisionOf(pod) == status.CurrentRevision {
			status.Current++
		}
		if !pod.Deleting() && revisionOf(pod) == status.UpdateRevision {
			status.Updated++
		}
	}
	return status
}
