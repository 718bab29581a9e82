package format

import (
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"example.com/simrun/scenarios/internal/codec"
	"example.com/simrun/scenarios/internal/spec"
)

var nodeKind = describe(kindForm{
	kind: spec.KindNode, resource: spec.Nodes, spellings: []string{"no"}, phrase: "a node", list: "nodes", clusterScoped: true,
	fields: nodeFields, listOnly: objectTable{nodeCount}, wants: nodeStateWants, build: buildNodes,
	flatten: flattening(flattenNode),
})

var nodeCount = fixed("count", "Makes NAME-1 to NAME-N", codec.Whole(1, spec.MaxClusterNodes), func(f *objectForm) *int { return &f.count })

var nodeFields = objectTable{
	fixed("sources", "Where the kubelet learns of pods", codec.SetOf(sourceValue), func(f *objectForm) *[]spec.Source { return &f.sources }),
	cpuField, memoryField,
	settable[spec.SetMaxPods]("maxPods", "How many pods fit", codec.Count, func(f *objectForm) *int { return &f.maxPods }),
	labelsField,
	settable[spec.SetUnschedulable]("unschedulable", "Keeps the scheduler from placing pods here", codec.Bool,
		func(f *objectForm) *bool { return &f.unschedulable }),
	settable[spec.SetTaints]("taints", "The node's own taints, as KEY[=VALUE]:EFFECT", taintsValue, func(f *objectForm) *[]corev1.Taint { return &f.taints }),
}

// buildNodes makes one node or, given a count, many.
func buildNodes(r *reader, form objectForm, m codec.Record) []spec.Object {
	if m.Get("sources") != nil && len(form.sources) == 0 {
		r.Fail(m.At("sources"), "a node needs at least one source")
	}
	form.sources = slices.DeleteFunc(form.sources, func(s spec.Source) bool { return s == "" })
	if form.count == 0 {
		return []spec.Object{form.namedNode(form.name)}
	}
	r.clusterNodes += form.count
	if r.clusterNodes > spec.MaxClusterNodes {
		r.Fail(m.At("count"), tooManyNodes, r.clusterNodes, spec.MaxClusterNodes)
		r.partial = true
		return nil
	}
	stem := form.name + "-"
	if _, err := codec.ParseName(stem + strconv.Itoa(form.count)); err != nil {
		r.Check(m.At("name"), err)
		return nil
	}
	nodes := make([]spec.Object, form.count)
	for i := range nodes {
		nodes[i] = form.namedNode(stem + strconv.Itoa(i+1))
	}
	return nodes
}

func (f objectForm) namedNode(name string) spec.Node {
	return spec.Node{
		Name: name, Sources: f.sources, Capacity: f.template.Requests, MaxPods: f.maxPods,
		Labels: f.podTemplate(nil).Labels, Unschedulable: f.unschedulable, Taints: f.taints,
	}
}

func flattenNode(n spec.Node, f *objectForm) {
	f.sources, f.template.Requests, f.maxPods, f.unschedulable = n.Sources, n.Capacity, n.MaxPods, n.Unschedulable
	f.taints = n.Taints
	f.setLabels(n.Labels, nil)
}
