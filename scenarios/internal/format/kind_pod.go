package format

import (
	"slices"

	"example.com/simrun/scenarios/internal/codec"
	"example.com/simrun/scenarios/internal/spec"
)

var podKind = describe(kindForm{
	kind: spec.KindPod, resource: spec.Pods, spellings: []string{"po"}, phrase: "a pod", list: "pods",
	fields: podFields, wants: podWants, build: buildPod,
	flatten: flattening(flattenPod),
})

var podFields = slices.Concat(objectTable{
	namespaceField,
	fixed("node", "The pod's node; without one, it is scheduled", codec.Name, func(f *objectForm) *string { return &f.node }),
	fixed("source", "Where its kubelet learns of it", sourceValue, func(f *objectForm) *spec.Source { return &f.source }),
	fixed("refersToAPI", "Whether a static pod names an API object, such as a ConfigMap", codec.Bool, func(f *objectForm) *bool { return &f.details.RefersToAPI }),
}, templateFields, finishingFields, objectTable{labelsField})

var podWants = slices.Concat(instanceWants, codec.Table[[]spec.Want]{wantCount(spec.FieldStarts, "Starts, with the one before 0s")}, podStateWants)

func buildPod(r *reader, f objectForm, m codec.Record) []spec.Object {
	if f.source != spec.SourceAPI && f.source != "" && m.Get("node") == nil {
		r.Fail(m.At("source"), `a static pod needs "node": the scheduler places only pods from the API`)
	}
	if f.details.RefersToAPI && f.source == spec.SourceAPI {
		r.Fail(m.At("refersToAPI"), "refersToAPI is for a static pod")
	}
	return []spec.Object{spec.Pod{Namespace: f.namespace, Name: f.name, Node: f.node, Source: f.source, Template: f.podTemplate(nil)}}
}

func flattenPod(p spec.Pod, f *objectForm) {
	f.node, f.source = p.Node, p.Source
	f.setTemplate(p.Template)
	f.setLabels(p.Template.Labels, nil)
}
