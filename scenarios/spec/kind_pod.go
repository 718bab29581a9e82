package spec

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// Pod is a pod that no controller owns.
type Pod struct {
	Namespace, Name string
	// Node is empty for a pod that the scheduler places.
	Node     string
	Source   Source
	Template Template
	Manifest Manifest
}

// Ref implements [Object].
func (p Pod) Ref() Ref { return Ref{KindPod, p.Namespace, p.Name} }

var podKind = describe(kindForm{
	kind: KindPod, resource: Pods, spellings: []string{"po"}, phrase: "a pod", list: "pods",
	fields: podFields, wants: podWants, build: buildPod,
	apiKind: "Pod", apiVersions: []string{"v1"}, convert: decoding((*conversion).pod),
})

var podFields = slices.Concat(objectTable{
	namespaceField,
	fixed("node", "The pod's node; without one, it is scheduled", nameValue, func(f *objectForm) *string { return &f.node }),
	fixed("source", "Where its kubelet learns of it", sourceValue, func(f *objectForm) *Source { return &f.source }),
}, templateFields, objectTable{labelsField})

var podWants = slices.Concat(instanceWants, table[[]Want]{wantCount(FieldStarts, "Starts, with the one before 0s")})

func buildPod(r *reader, f objectForm, m record) []Object {
	if f.source != SourceAPI && f.source != "" && m.get("node") == nil {
		r.fail(m.at("source"), `a static pod needs "node": the scheduler places only pods from the API`)
	}
	return []Object{Pod{Namespace: f.namespace, Name: f.name, Node: f.node, Source: f.source, Template: f.podTemplate(nil)}}
}

func (p Pod) flatten(f *objectForm) {
	f.node, f.source, f.template = p.Node, p.Source, p.Template
	f.setLabels(p.Template.Labels, nil)
}

func (p Pod) kept() Manifest { return p.Manifest }

type podPhaseStatus struct {
	Phase corev1.PodPhase `json:"phase"`
}

func (c *conversion) pod(o *kubeObject[corev1.PodSpec, podPhaseStatus]) Object {
	pod := Pod{Namespace: o.Metadata.Namespace, Name: o.Metadata.Name, Node: o.Spec.NodeName, Source: SourceAPI, Manifest: c.manifest}
	if pod.Node != "" {
		c.checkName("spec.nodeName", pod.Node)
	}
	c.record.finished = o.Status.Phase == corev1.PodSucceeded || o.Status.Phase == corev1.PodFailed
	dropAdmitted(&o.Spec)
	pod.Template = c.template("", &o.Metadata, &o.Spec)
	return pod
}
