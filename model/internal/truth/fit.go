package truth

import (
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

// fitsSomewhere reports whether the scheduler could place a pod.
func (s *State) fitsSomewhere(pod *api.Pod) bool {
	t, tolerations := pod.Template, pod.Tolerations()
	nodes := s.Store.Topic(spec.KindNode).Keys()
	if pod.Target != "" {
		nodes = []*api.Key{s.nodeKey(pod.Target)}
	}
	var allowed func(*api.Room) bool
	for _, key := range nodes {
		n := api.As[*api.Node](s.Store.Get(key))
		if n == nil || !n.Welcomes(tolerations) || !n.Matches(t) || !s.hasRoom(n, t) || (s.Bars != nil && s.Bars(pod, n)) {
			continue
		}
		if allowed == nil {
			allowed = s.allowedByOthers(pod)
		}
		if allowed(new(n.Room())) {
			return true
		}
	}
	return false
}

func (s *State) nodeKey(name string) *api.Key {
	return s.Store.Key(spec.Ref{Kind: spec.KindNode, Name: name})
}

func (s *State) hasRoom(n *api.Node, t *api.Template) bool {
	pods, need := 1, t.Requests
	var ports api.Load
	ports.Add(t)
	for _, o := range s.Store.PodsOn(n.Key.Name).List().Items {
		other := api.As[*api.Pod](o)
		if other.Status.Phase.Terminal() {
			continue
		}
		if ports.Clashes(other.Template) {
			return false
		}
		pods++
		need.MilliCPU += other.Template.Requests.MilliCPU
		need.Memory += other.Template.Requests.Memory
	}
	return pods <= n.MaxPods &&
		(t.Requests.MilliCPU == 0 || n.Capacity.MilliCPU == 0 || need.MilliCPU <= n.Capacity.MilliCPU) &&
		(t.Requests.Memory == 0 || n.Capacity.Memory == 0 || need.Memory <= n.Capacity.Memory)
}
