package cluster

import (
	"reflect"
	"slices"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/truth"
	"example.com/simrun/scenarios/spec"
)

// statuses counts what really runs, to set beside the statuses that claim to count it.
type statuses struct {
	truth *truth.State
	// serving has the stored version of each pod that is active and has a ready container.
	serving map[*api.Key]*api.Pod
	// owned counts those pods by their controller's UID, and covered by budget.
	owned   map[api.UID]int
	covered map[*api.Key]int
	// succeeded counts, by their controller's UID, the pods that have been reported so.
	succeeded map[api.UID]int
}

func newStatuses(t *truth.State) *statuses {
	return &statuses{
		truth: t, serving: map[*api.Key]*api.Pod{}, owned: map[api.UID]int{}, covered: map[*api.Key]int{}, succeeded: map[api.UID]int{},
	}
}

// written takes in a write, and returns the other objects whose true status it may have changed.
func (s *statuses) written(change *api.Change) (counters []*api.Key) {
	if is := api.As[*api.Budget](change.New); is != nil {
		s.budgetWritten(api.As[*api.Budget](change.Old), is)
	}
	pod := api.As[*api.Pod](change.Object())
	if pod == nil {
		return nil
	}
	was, owner := api.As[*api.Pod](change.Old), pod.Controller()
	if pod.Status.Phase == api.Succeeded && was != nil && was.Status.Phase != api.Succeeded {
		s.succeeded[owner.UID]++
	}
	counters = s.recount(pod.Key)
	if owner.Key != nil {
		counters = append(counters, owner.Key)
	}
	return counters
}

func (s *statuses) budgetWritten(was, is *api.Budget) {
	if was != nil && reflect.DeepEqual(was.Spec.Selector, is.Spec.Selector) {
		return
	}
	s.covered[is.Key] = 0
	for _, pod := range s.serving { //maporder:ok counts
		if is.Covers(pod) {
			s.covered[is.Key]++
		}
	}
}

// recount looks again at whether a pod serves, and returns the objects that count it.
func (s *statuses) recount(key *api.Key) []*api.Key {
	was, is := s.serving[key], api.As[*api.Pod](s.truth.Store.Get(key))
	ready := func(i *truth.Instance) bool { return i.Pod.UID == is.UID && i.Ready && !i.Stopping }
	if is != nil && (!is.Active() || !slices.ContainsFunc(s.truth.Pod(key).Instances, ready)) {
		is = nil
	}
	if was == is {
		return nil
	}
	s.serving[key] = is
	if is == nil {
		delete(s.serving, key)
	}
	return append(s.count(was, -1), s.count(is, 1)...)
}

func (s *statuses) count(pod *api.Pod, more int) (counters []*api.Key) {
	if pod == nil {
		return nil
	}
	if owner := pod.Controller(); owner.Key != nil {
		s.owned[owner.UID] += more
		counters = append(counters, owner.Key)
	}
	for budget := range truth.All[*api.Budget](s.truth, spec.KindPodDisruptionBudget) {
		if budget.Covers(pod) {
			s.covered[budget.Key] += more
			counters = append(counters, budget.Key)
		}
	}
	return counters
}

// corrected is an object, which may be nil, with the true counts in those parts of its
// status that [api.Describe] tells.
func (s *statuses) corrected(object api.Object) api.Object {
	switch stored := object.(type) {
	case *api.ReplicaSet:
		rs := *stored
		rs.Status.Available = s.owned[rs.UID]
		if w := s.truth.Workload(rs.Key); w != nil && rs.MinReady > 0 {
			rs.Status.Available = min(rs.Status.Available, s.truth.Available(w, stored))
		}
		return &rs
	case *api.Job:
		job := *stored
		if w := s.truth.Workload(job.Key); w != nil {
			job.Status.Active = w.Active()
		}
		job.Status.Succeeded = max(job.Status.Succeeded, s.succeeded[job.UID]-len(job.Status.UncountedSucceeded))
		return &job
	case *api.Budget:
		budget := *stored
		budget.Status.CurrentHealthy = s.covered[budget.Key]
		budget.Status.DisruptionsAllowed = max(budget.Status.CurrentHealthy-budget.Status.DesiredHealthy, 0)
		return &budget
	}
	return object
}
