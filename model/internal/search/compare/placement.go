package compare

import (
	"slices"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/podhistory"
	"example.com/simrun/model/internal/search/kind"
	"example.com/simrun/model/internal/truth"
	"example.com/simrun/scenarios/spec"
)

// The scheduler's scoring has no model. So the models are told which nodes the real one
// chose, and take those wherever their own hard rules allow.

// placedAs is a scenario whose pods start where the real ones did.
func placedAs(s *spec.Scenario, start []podhistory.Placement) *spec.Scenario {
	nodes := map[string][]string{}
	for _, p := range start {
		if p.Node != "" {
			nodes[p.Workload] = append(nodes[p.Workload], p.Node)
		}
	}
	s = new(*s)
	s.Objects = slices.Clone(s.Objects)
	for i, o := range s.Objects {
		s.Objects[i] = kind.Placed(o, nodes[o.Ref().String()])
	}
	return s
}

// scoringAs is the [cluster.Options.Score] of one run. It deals each workload's pods to the
// nodes that the real ones went to, in their order.
func scoringAs(binds []podhistory.Placement) func(*truth.State, *api.Pod, func(string) bool) string {
	left, dealt := slices.Clone(binds), map[api.UID]string{}
	return func(t *truth.State, pod *api.Pod, fits func(node string) bool) string {
		if node := dealt[pod.UID]; node != "" && fits(node) {
			return node
		}
		object := podhistory.ObjectOf(t, pod)
		i := slices.IndexFunc(left, func(p podhistory.Placement) bool { return p.Object == object && fits(p.Node) })
		if i < 0 {
			return ""
		}
		dealt[pod.UID] = left[i].Node
		left = slices.Delete(left, i, i+1)
		return dealt[pod.UID]
	}
}
