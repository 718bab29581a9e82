package truth

import (
	"fmt"
	"slices"
	"time"

	"example.com/simrun/model/internal/annotate"
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

const (
	observeSpec Task = "taken in the new spec of"
	replacePods Task = "replaced the finished pods of"
)

var statefulSetKind = kind{
	keeper: spec.StatefulSetController,
	record: recordWorkload,
	due:    func(s *State, object api.Object) Task { return s.statefulSetDue(api.As[*api.StatefulSet](object)) },
	waiting: func(s *State, object api.Object) string {
		set := api.As[*api.StatefulSet](object)
		return s.maturingPods(set, set.Spec.MinReady)
	},
	standing: func(s *State, object api.Object) string {
		set, w := api.As[*api.StatefulSet](object), s.workloadOf(object)
		return fmt.Sprintf("%s has %s, %d of them ready, and wants %d of image %s",
			w.Key.Path, annotate.Count(w.active, "active pod"), w.ready, set.Spec.Replicas, set.Spec.Template.Image)
	},
	bounds: func(object api.Object) (low, high int) {
		set := api.As[*api.StatefulSet](object).Spec
		return max(set.Replicas-max(share(set.MaxUnavailable, set.Replicas, false), 1), 0), set.Replicas
	},
	current: func(_ *State, object api.Object, pod *api.Pod) bool {
		set := api.As[*api.StatefulSet](object)
		return placeIn(set, pod.Key) >= 0 && !awaitsUpdate(set, pod)
	},
	fields:    workloadFields,
	summarise: summariseWorkload,
}

// placeIn is which of a StatefulSet's wanted replicas has that name, or -1.
func placeIn(set *api.StatefulSet, pod *api.Key) int {
	place := set.Ordinal(pod) - set.Spec.FirstOrdinal
	if place < 0 || place >= set.Spec.Replicas || pod.Namespace != set.Key.Namespace {
		return -1
	}
	return place
}

// awaitsUpdate reports whether a rolling update has yet to replace a pod.
func awaitsUpdate(set *api.StatefulSet, pod *api.Pod) bool {
	return set.Spec.Strategy == spec.RollingUpdate && placeIn(set, pod.Key) >= set.Spec.Partition &&
		pod.Labels[api.RevisionLabel] != set.Status.UpdateRevision
}

// statefulSetDue asks nothing of an ordered set past a pod that is not available, and a step
// of an update only when every pod is.
func (s *State) statefulSetDue(set *api.StatefulSet) Task {
	if set.Deleting() {
		return ""
	}
	if set.Status.ObservedGeneration < set.Generation {
		return observeSpec
	}
	replicas, surplus := make([]*api.Pod, set.Spec.Replicas), []*api.Pod(nil)
	for _, pod := range s.workloadOf(set).pods {
		if place := placeIn(set, pod.Key); place >= 0 {
			replicas[place] = pod
		} else if set.Ordinal(pod.Key) >= 0 {
			surplus = append(surplus, pod)
		}
	}
	unwell := func(pod *api.Pod) bool { return !pod.Active() || !pod.Available(set.Spec.MinReady, s.Kernel.Elapsed()) }
	for place, pod := range replicas {
		switch {
		case pod == nil && s.nameIsTaken(set, place):
			return ""
		case pod == nil:
			return addPods
		case pod.Status.Phase.Terminal() && !pod.Deleting():
			return replacePods
		case unwell(pod) && !set.Spec.Parallel:
			return ""
		}
	}
	switch {
	case len(surplus) > 0 && !set.Spec.Parallel && slices.ContainsFunc(surplus, unwell):
		return ""
	case slices.ContainsFunc(surplus, (*api.Pod).Active):
		return removePods
	case !slices.ContainsFunc(replicas, unwell) && slices.ContainsFunc(replicas, func(pod *api.Pod) bool { return awaitsUpdate(set, pod) }):
		return advance
	}
	return ""
}

// nameIsTaken reports whether the store has a pod with the name of a replica.
func (s *State) nameIsTaken(set *api.StatefulSet, place int) bool {
	return slices.ContainsFunc(s.Store.Topic(spec.KindPod).Keys(), func(key *api.Key) bool {
		return s.Store.Get(key) != nil && placeIn(set, key) == place
	})
}

// maturingPods says whether a workload that is short of its goal has a ready pod that is not yet available.
func (s *State) maturingPods(object api.Object, minReady time.Duration) string {
	if minReady == 0 || object.Metadata().Deleting() {
		return ""
	}
	w := s.workloadOf(object)
	young, astray := false, w.active != s.Goal(object)
	for _, pod := range w.pods {
		if pod.Active() {
			young = young || (pod.Status.Ready() && !pod.Available(minReady, s.Kernel.Elapsed()))
			astray = astray || !w.kind.current(s, object, pod)
		}
	}
	if young && astray {
		return "waiting out minReadySeconds"
	}
	return ""
}
