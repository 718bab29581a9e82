package compare

import (
	"slices"
	"strconv"
	"strings"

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
		i := len(nodes[p.Workload])
		if ordinal, ok := ordinalOf(p); ok {
			i = ordinal
		}
		if p.Node != "" {
			nodes[p.Workload] = append(nodes[p.Workload], make([]string, max(i+1-len(nodes[p.Workload]), 0))...)
			nodes[p.Workload][i] = p.Node
		}
	}
	s = new(*s)
	s.Objects = slices.Clone(s.Objects)
	for i, o := range s.Objects {
		placement := nodes[o.Ref().String()]
		if set, ok := o.(spec.StatefulSet); ok {
			placement = placement[min(set.FirstOrdinal, len(placement)):]
		}
		s.Objects[i] = kind.Placed(o, placement)
	}
	return s
}

// ordinalOf is that of a StatefulSet's pod.
func ordinalOf(p podhistory.Placement) (int, bool) {
	ordinal, err := strconv.Atoi(p.Object[strings.LastIndex(p.Object, "-")+1:])
	return ordinal, err == nil && p.Object != p.Workload && strings.HasPrefix(p.Workload, string(spec.KindStatefulSet)+"/")
}

// scoringAs is the [cluster.Options.Score] of one run. It deals each workload's pods to the
// nodes that the real ones went to: the nth that was made to that of the nth, or else to any that is left.
func scoringAs(binds []podhistory.Placement, model *podhistory.History) func(*truth.State, *api.Pod, func(string) bool) string {
	left, dealt := slices.Clone(binds), map[api.UID]string{}
	return func(t *truth.State, pod *api.Pod, fits func(node string) bool) string {
		if node := dealt[pod.UID]; node != "" && fits(node) {
			return node
		}
		object := podhistory.ObjectOf(t, pod)
		open := func(p podhistory.Placement) bool { return p.Object == object && fits(p.Node) }
		i := slices.IndexFunc(left, func(p podhistory.Placement) bool { return p.Rank == model.Rank(pod) && open(p) })
		if i < 0 {
			i = slices.IndexFunc(left, open)
		}
		if i < 0 {
			return ""
		}
		dealt[pod.UID] = left[i].Node
		left = slices.Delete(left, i, i+1)
		return dealt[pod.UID]
	}
}
