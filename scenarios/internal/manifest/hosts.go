package manifest

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"example.com/simrun/scenarios/internal/spec"
)

// nodeNeeds is what the pods of all manifests so far ask of the cluster's nodes.
type nodeNeeds struct {
	hosts     map[string]hostNeeds
	selectors map[string]labels.Set // by their text
}

// hostNeeds is what the pods that run on one node ask of it.
type hostNeeds struct {
	pods   int
	labels labels.Set
}

func (n *nodeNeeds) add(object spec.Object) {
	if n.hosts == nil {
		n.hosts, n.selectors = map[string]hostNeeds{}, map[string]labels.Set{}
	}
	w, _ := spec.WorkloadOf(object)
	pod, isPod := object.(spec.Pod)
	if isPod {
		w.Template, w.Placement = pod.Template, []string{pod.Node}
	}
	n.addSelector(w.Template.NodeSelector)
	for _, node := range w.Placement {
		if host := n.hosts[node]; node != "" {
			n.hosts[node] = hostNeeds{host.pods + 1, labels.Merge(host.labels, w.Template.NodeSelector)}
		}
	}
}

func (n *nodeNeeds) addSelector(selector labels.Set) {
	if len(selector) > 0 {
		n.selectors[selector.String()] = selector
	}
}

// CompleteNodes returns the nodes for a scenario whose manifests yielded objects.
// To declared, the nodes of the scenario and its manifests, it adds those that a
// dump's pods run on but nothing defines. Call it before making default nodes.
func (m *Reader) CompleteNodes(declared []spec.Node) []spec.Node {
	missing := maps.Clone(m.needs.hosts)
	for _, node := range declared {
		delete(missing, node.Name)
	}
	var added []spec.Node
	for _, name := range slices.Sorted(maps.Keys(missing)) {
		m.tally.Assume(assumedNodes)
		node := spec.Node{Name: name, MaxPods: max(spec.DefaultMaxPods, missing[name].pods)}
		if len(missing[name].labels) > 0 {
			node.Labels = missing[name].labels
		}
		added = append(added, node)
	}
	m.LabelNodes(added)
	return slices.Concat(declared, added)
}

// LabelNodes gives nodes that were made up, because nothing defines them, the
// labels that the manifests' node selectors ask for. Call it on default nodes.
// Selectors that exclude each other take turns.
func (m *Reader) LabelNodes(nodes []spec.Node) {
	if len(nodes) == 0 {
		return
	}
	keys, unmet := slices.Sorted(maps.Keys(m.needs.selectors)), maps.Clone(m.needs.selectors)
	for i := range nodes {
		set, deferred := labels.Merge(nodes[i].Labels, nil), []string{}
		keys = slices.DeleteFunc(keys, func(key string) bool {
			selector := m.needs.selectors[key]
			if labels.Conflicts(set, selector) {
				return false
			}
			maps.Copy(set, selector)
			delete(unmet, key)
			deferred = append(deferred, key)
			return true
		})
		keys = append(keys, deferred...)
		if len(set) > 0 {
			nodes[i].Labels = set
			m.tally.Assume(assumedLabels)
		}
	}
	if len(unmet) > 0 {
		m.tally.Assume(assumedUnmet)
	}
}
