package spec

import (
	"maps"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
)

// Workload is what ReplicaSets and Deployments have in common.
type Workload struct {
	Namespace, Name string
	Replicas        int
	// Selector matches Template.Labels.
	Selector        labels.Selector
	Template        Template
	MinReadySeconds int
	// Placement names the nodes of the first pods at the start. The rest are
	// spread.
	Placement []string
	Manifest  Manifest
}

func (w Workload) workload() Workload { return w }
func (w Workload) kept() Manifest     { return w.Manifest }

// workloadOf is the Workload that an object embeds, if it embeds one.
func workloadOf(object Object) (Workload, bool) {
	o, ok := object.(interface{ workload() Workload })
	if !ok {
		return Workload{}, false
	}
	return o.workload(), true
}

var workloadFields = slices.Concat(objectTable{
	namespaceField,
	settable[SetReplicas]("replicas", "How many pods are wanted", wholeValue(0, maxClusterPods), func(f *objectForm) *int { return &f.replicas }),
}, templateFields, objectTable{
	objectField{field: labelsField.field},
	fixed("selector", "Which pods it counts as its own", selectorValue, func(f *objectForm) *labels.Selector { return &f.selector }),
	settable[SetMinReadySeconds]("minReadySeconds", "How long a pod must be ready to count as available",
		wholeValue(0, int(maxDuration/time.Second)), func(f *objectForm) *int { return &f.minReadySeconds }),
	fixed("placement", "The nodes of its first pods at the start", listOf(nameValue), func(f *objectForm) *[]string { return &f.placement }),
})

var workloadWants = slices.Concat(instanceWants, table[[]Want]{
	wantCount(FieldReplicas, "Replicas in the spec"),
	wantCount(FieldMinReady, "The fewest pods that were ready since 0s"),
	wantCount(FieldPeakPods, "The most pods that there were since 0s"),
	wantCount(FieldCreated, "Pods that its controller created"),
	wantCount(FieldDeleted, "Pods that its controller deleted"),
})

func buildWorkload(r *reader, f objectForm, m record) Workload {
	w := Workload{
		Namespace: f.namespace, Name: f.name, Replicas: f.replicas, Selector: f.selector,
		Template: f.podTemplate(f.impliedLabels()), MinReadySeconds: f.minReadySeconds, Placement: f.placement,
	}
	if w.Selector == nil {
		w.Selector = labels.SelectorFromValidatedSet(w.Template.Labels)
	}
	switch {
	case !w.Selector.Matches(w.Template.Labels):
		r.fail(m.at("selector"), "selector %s does not match the labels %s", quote(w.Selector.String()), quote(w.Template.Labels.String()))
	case w.Selector.Empty():
		r.fail(m.at("labels"), "%s needs at least one label to select its pods by", f.kind.phrase)
	}
	return w
}

// impliedLabels is a workload's labels if it gives none.
func (f objectForm) impliedLabels() labels.Set {
	if f.selector != nil {
		set, _ := equalities(f.selector)
		return set
	}
	return labels.Set{"app": f.name}
}

func (f *objectForm) setWorkload(w Workload) {
	f.replicas, f.template, f.minReadySeconds, f.placement = w.Replicas, w.Template, w.MinReadySeconds, w.Placement
	if w.Selector != nil {
		if set, only := equalities(w.Selector); !only || !maps.Equal(set, w.Template.Labels) {
			f.selector = w.Selector
		}
	}
	f.setLabels(w.Template.Labels, f.impliedLabels())
}

// The API versions of workloads whose defaults differ from today's.
const (
	extensionsV1beta1 = "extensions/v1beta1"
	appsV1beta1       = "apps/v1beta1"
)

const maxManifestSeconds = int(maxDuration / time.Second)

// workload converts the fields that all workloads share with a ReplicaSet.
func (c *conversion) workload(meta *metav1.ObjectMeta, spec *appsv1.ReplicaSetSpec) Workload {
	c.skip("a template's nodeName", spec.Template.Spec.NodeName != "")
	w := Workload{
		Namespace:       meta.Namespace,
		Name:            meta.Name,
		Replicas:        bounded(c.kubeDocument, "spec.replicas", spec.Replicas, 1, maxClusterPods),
		MinReadySeconds: bounded(c.kubeDocument, "spec.minReadySeconds", &spec.MinReadySeconds, 0, maxManifestSeconds),
		Template:        c.template("spec.template.", &spec.Template.ObjectMeta, &spec.Template.Spec),
		Manifest:        c.manifest,
	}
	if !c.sound() {
		return w
	}
	selector := spec.Selector
	if selector == nil && (c.apiVersion == "v1" || c.apiVersion == extensionsV1beta1 || c.apiVersion == appsV1beta1) {
		selector = &metav1.LabelSelector{MatchLabels: w.Template.Labels}
	}
	var err error
	switch w.Selector, err = metav1.LabelSelectorAsSelector(selector); {
	case err != nil:
		c.flaw("spec.selector", "%s", unlessTemplate(err.Error(), "the selector has a label or an operator that is not valid"))
	case selector == nil || w.Selector.Empty():
		c.flaw("spec.selector", "this %s needs a spec.selector that matches its template's labels", c.kind)
	case !w.Selector.Matches(w.Template.Labels):
		c.flaw("spec.selector", "the selector does not match the template's labels")
	}
	return w
}
