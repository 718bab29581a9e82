package manifest

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"example.com/simrun/scenarios/internal/spec"
)

// nodeNeeds is what the pods of all manifests so far ask of the cluster's nodes.
type nodeNeeds struct {
	hosts     map[string]hostNeeds
	selectors map[string]labels.Set // by their text
	// topologies are the keys of the labels by which pods keep together or apart.
	topologies map[string]bool
}

// hostNeeds is what the pods that run on one node ask of it.
type hostNeeds struct {
	pods   int
	labels labels.Set
}

func (n *nodeNeeds) add(object spec.Object) {
	if n.hosts == nil {
		n.hosts, n.selectors, n.topologies = map[string]hostNeeds{}, map[string]labels.Set{}, map[string]bool{}
	}
	w, _ := spec.WorkloadOf(object)
	pod, isPod := object.(spec.Pod)
	if isPod {
		w.Template, w.Placement = pod.Template, []string{pod.Node}
	}
	wanted := wantedLabels(w.Template)
	n.addSelector(wanted)
	for _, key := range topologiesOf(w.Template.Detail()) {
		n.topologies[key] = true
	}
	for _, node := range w.Placement {
		if host := n.hosts[node]; node != "" {
			n.hosts[node] = hostNeeds{host.pods + 1, labels.Merge(host.labels, wanted)}
		}
	}
}

// kubeletDefaults are labels that every node has unless it says otherwise.
var kubeletDefaults = labels.Set{corev1.LabelOSStable: "linux", corev1.LabelArchStable: "amd64"}

// wantedLabels are those with which a node meets a template's selector and the first term of its node affinity.
func wantedLabels(t spec.Template) labels.Set {
	affinity := t.Detail().Affinity
	if affinity == nil || affinity.NodeAffinity == nil {
		return t.NodeSelector
	}
	wanted := labels.Set{}
	for _, e := range affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms[0].MatchExpressions {
		usual, given := kubeletDefaults[e.Key]
		if e.Key == corev1.LabelHostname || given && (e.Operator != corev1.NodeSelectorOpIn || slices.Contains(e.Values, usual)) {
			continue
		}
		switch e.Operator {
		case corev1.NodeSelectorOpIn:
			wanted[e.Key] = e.Values[0]
		case corev1.NodeSelectorOpExists:
			wanted[e.Key] = "true"
		case corev1.NodeSelectorOpGt:
			bound, _ := strconv.Atoi(e.Values[0]) // RequiredAffinity has checked it
			wanted[e.Key] = strconv.Itoa(bound + 1)
		case corev1.NodeSelectorOpLt:
			wanted[e.Key] = "0"
		case corev1.NodeSelectorOpNotIn, corev1.NodeSelectorOpDoesNotExist: // a node without the label will do
		}
	}
	return labels.Merge(wanted, t.NodeSelector)
}

// topologiesOf is the topology keys of a template's rules, but for the one that every kubelet sets.
func topologiesOf(d spec.Details) (keys []string) {
	for _, c := range d.Spread {
		keys = append(keys, c.TopologyKey)
	}
	var terms []corev1.PodAffinityTerm
	if d.Affinity != nil && d.Affinity.PodAffinity != nil {
		terms = d.Affinity.PodAffinity.RequiredDuringSchedulingIgnoredDuringExecution
	}
	for _, term := range terms {
		keys = append(keys, term.TopologyKey)
	}
	return slices.DeleteFunc(keys, func(key string) bool { return key == corev1.LabelHostname })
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
// labels that the manifests' node selectors and affinities ask for. Call it on default nodes.
// Selectors that exclude each other take turns, and each node is a topology domain of its own.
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
		for _, key := range slices.Sorted(maps.Keys(m.needs.topologies)) {
			set[key] = cmp.Or(set[key], "domain-"+strconv.Itoa(i+1))
		}
		if len(set) > 0 {
			nodes[i].Labels = set
			m.tally.Assume(assumedLabels)
		}
	}
	if len(unmet) > 0 {
		m.tally.Assume(assumedUnmet)
	}
}
