package spec

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
)

// Node is a machine with a kubelet.
type Node struct {
	Name     string
	Sources  []Source
	Capacity Resources
	MaxPods  int
	Labels   labels.Set
	// Unschedulable keeps the scheduler from placing pods here.
	Unschedulable bool
}

// Ref implements [Object].
func (n Node) Ref() Ref { return Ref{Kind: KindNode, Name: n.Name} }

var nodeKind = describe(kindForm{
	kind: KindNode, resource: Nodes, spellings: []string{"no"}, phrase: "a node", list: "nodes", clusterScoped: true,
	fields: nodeFields, listOnly: objectTable{nodeCount}, build: buildNodes,
	apiKind: "Node", apiVersions: []string{"v1"}, convert: decoding((*conversion).node),
})

var nodeCount = fixed("count", "Makes NAME-1 to NAME-N", wholeValue(1, maxClusterNodes), func(f *objectForm) *int { return &f.count })

var nodeFields = objectTable{
	fixed("sources", "Where the kubelet learns of pods", setOf(sourceValue), func(f *objectForm) *[]Source { return &f.sources }),
	cpuField, memoryField,
	settable[SetMaxPods]("maxPods", "How many pods fit", countValue, func(f *objectForm) *int { return &f.maxPods }),
	labelsField,
	settable[SetUnschedulable]("unschedulable", "Keeps the scheduler from placing pods here", boolValue,
		func(f *objectForm) *bool { return &f.unschedulable }),
}

// buildNodes makes one node or, given a count, many.
func buildNodes(r *reader, form objectForm, m record) []Object {
	if m.get("sources") != nil && len(form.sources) == 0 {
		r.fail(m.at("sources"), "a node needs at least one source")
	}
	form.sources = slices.DeleteFunc(form.sources, func(s Source) bool { return s == "" })
	if form.count == 0 {
		return []Object{form.namedNode(form.name)}
	}
	if r.clusterNodes += form.count; r.clusterNodes > maxClusterNodes {
		r.fail(m.at("count"), tooManyNodes, r.clusterNodes, maxClusterNodes)
		r.partial = true
		return nil
	}
	stem := form.name + "-"
	if _, err := parseName(stem + strconv.Itoa(form.count)); !r.check(m.at("name"), err) {
		return nil
	}
	nodes := make([]Object, form.count)
	for i := range nodes {
		nodes[i] = form.namedNode(stem + strconv.Itoa(i+1))
	}
	return nodes
}

func (f objectForm) namedNode(name string) Node {
	return Node{name, f.sources, f.template.Requests, f.maxPods, f.podTemplate(nil).Labels, f.unschedulable}
}

func (n Node) flatten(f *objectForm) {
	f.sources, f.template.Requests, f.maxPods, f.unschedulable = n.Sources, n.Capacity, n.MaxPods, n.Unschedulable
	f.setLabels(n.Labels, nil)
}

func (Node) kept() Manifest { return nil }

type nodeRoomStatus struct {
	Capacity    corev1.ResourceList `json:"capacity"`
	Allocatable corev1.ResourceList `json:"allocatable"`
}

func (c *conversion) node(o *kubeObject[corev1.NodeSpec, nodeRoomStatus]) Object {
	path, room := "status.allocatable", corev1.ResourceList{}
	if len(o.Status.Allocatable) == 0 {
		path = "status.capacity"
	}
	maps.Copy(room, o.Status.Capacity)
	maps.Copy(room, o.Status.Allocatable)
	c.record.tainted = slices.ContainsFunc(o.Spec.Taints, func(taint corev1.Taint) bool {
		return taint.Effect != corev1.TaintEffectPreferNoSchedule && taint.Key != corev1.TaintNodeUnschedulable
	})
	return Node{
		Name:          o.Metadata.Name,
		Sources:       []Source{SourceAPI},
		Capacity:      Resources(c.resources(path, room)),
		MaxPods:       cmp.Or(int(c.amount(path, room, corev1.ResourcePods, 0, maxClusterPods)), DefaultMaxPods),
		Labels:        c.labelSet("metadata.labels", o.Metadata.Labels),
		Unschedulable: o.Spec.Unschedulable || c.record.tainted,
	}
}
