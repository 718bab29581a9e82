package format

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	"example.com/simrun/scenarios/internal/codec"
	"example.com/simrun/scenarios/internal/phrase"
	"example.com/simrun/scenarios/internal/spec"
)

var workloadFields = slices.Concat(objectTable{
	namespaceField,
	settable[spec.SetReplicas]("replicas", "How many pods are wanted", codec.Whole(0, spec.MaxClusterPods), func(f *objectForm) *int { return &f.replicas }),
}, templateFields, objectTable{
	nodeNameField,
	{Field: labelsField.Field},
	fixed("selector", "Which pods it counts as its own", codec.Selector, func(f *objectForm) *labels.Selector { return &f.selector }),
	settable[spec.SetMinReadySeconds]("minReadySeconds", "How long a pod must be ready to count as available",
		codec.Whole(0, maxSeconds), func(f *objectForm) *int { return &f.minReadySeconds }),
	fixed("placement", "The nodes of its first pods at the start", codec.ListOf(codec.Name), func(f *objectForm) *[]string { return &f.placement }),
})

var historyLimitField = settable[spec.SetRevisionHistoryLimit]("revisionHistoryLimit", "How many old revisions are kept", codec.Count,
	func(f *objectForm) *int { return &f.historyLimit })

// amountOf is a count or a percentage as a plain number.
func amountOf(bound intstr.IntOrString) int {
	n, _ := strconv.Atoi(strings.TrimSuffix(bound.String(), "%"))
	return n
}

// shareValue is a count, or a percentage of at most 100.
var shareValue = codec.Checked(codec.Bound, func(r *codec.Reader, n *yaml.Node, bound intstr.IntOrString) intstr.IntOrString {
	if bound.Type == intstr.String && amountOf(bound) > 100 {
		r.Fail(n, "%s is above 100%%", bound.StrVal)
	}
	return bound
})

var workloadWants = slices.Concat(instanceWants, codec.Table[[]spec.Want]{
	wantCount(spec.FieldReplicas, "Replicas in the spec"),
	wantCount(spec.FieldMinReady, "The fewest pods that were ready since 0s"),
	wantCount(spec.FieldPeakPods, "The most pods that there were since 0s"),
	wantCount(spec.FieldCreated, "Pods that its controller created"),
	wantCount(spec.FieldDeleted, "Pods that its controller deleted"),
}, workloadStateWants)

func buildWorkload(r *reader, f objectForm, m codec.Record) spec.Workload {
	w := spec.Workload{
		Namespace: f.namespace, Name: f.name, Replicas: f.replicas, Selector: f.selector,
		Template: f.podTemplate(f.impliedLabels()), MinReadySeconds: f.minReadySeconds, Placement: f.placement,
	}
	if w.Selector == nil {
		w.Selector = labels.SelectorFromValidatedSet(w.Template.Labels)
	}
	switch {
	case !w.Selector.Matches(w.Template.Labels):
		r.Fail(m.At("selector"), "selector %s does not match the labels %s", phrase.Quote(w.Selector.String()), phrase.Quote(w.Template.Labels.String()))
	case w.Selector.Empty():
		r.Fail(m.At("labels"), "%s needs at least one label to select its pods by", f.kind.phrase)
	}
	return w
}

// impliedLabels is a workload's labels if it gives none.
func (f objectForm) impliedLabels() labels.Set {
	if f.selector != nil {
		set, _ := codec.Equalities(f.selector)
		return set
	}
	return labels.Set{"app": f.name}
}

func (f *objectForm) setWorkload(w spec.Workload) {
	f.replicas, f.minReadySeconds, f.placement = w.Replicas, w.MinReadySeconds, w.Placement
	f.setTemplate(w.Template)
	if !selectsOnly(w.Selector, w.Template.Labels) {
		f.selector = w.Selector
	}
	f.setLabels(w.Template.Labels, f.impliedLabels())
}

// selectsOnly reports whether a selector is missing, or asks for these labels and nothing else.
func selectsOnly(selector labels.Selector, implied labels.Set) bool {
	if selector == nil {
		return true
	}
	set, only := codec.Equalities(selector)
	return only && maps.Equal(set, implied)
}
