package truth

import (
	"slices"

	"example.com/simrun/model/internal/apiserver/api"
)

// Roots yields the workloads that exist, are not being deleted, and have no parent.
func (s *State) Roots(yield func(*Workload) bool) {
	for _, topic := range s.Store.Topics() {
		if kindNamed(topic.Kind).bounds == nil {
			continue
		}
		for _, key := range topic.Keys() {
			w := s.Workload(key)
			if w != nil && w.Object != nil && !w.Object.Metadata().Deleting() && w.Parent == nil && !yield(w) {
				return
			}
		}
	}
}

// Obstacle says what keeps a workload from its goal, if that is a pod which time alone will not bring up.
func (s *State) Obstacle(w *Workload) string {
	if w.ready == w.active {
		return ""
	}
	pods, subject := s.podsOf(w.Key), "it is"
	if slices.ContainsFunc(pods, func(pod *api.Pod) bool { return pod.Active() && !s.current(w, pod) }) {
		subject = "its rollout is"
	}
	for _, pod := range pods {
		if !pod.Active() || pod.Status.Ready() {
			continue
		}
		instances := s.Pod(pod.Key).Instances
		switch stage := s.shortOf(pod, 0); {
		case stage == unbound && !s.fitsSomewhere(pod):
			return subject + " stuck on a pod that fits no node"
		case stage == unready && !slices.ContainsFunc(instances, func(i *Instance) bool { return i.Busy() }):
			return subject + " stuck on an image that never becomes ready"
		case stage == unlaunched && pod.Status.Restarts() > 0:
			return subject + " stuck on a pod that keeps exiting"
		}
	}
	return ""
}

// current reports whether one of a workload's pods is of the template that it should have.
func (s *State) current(w *Workload, pod *api.Pod) bool {
	if d := api.As[*api.Deployment](w.Object); d != nil {
		return pod.Template.SameRevision(d.Spec.Template)
	}
	return w.kind.current == nil || w.kind.current(s, w.Object, pod)
}
