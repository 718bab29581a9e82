package spec

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// objectForm is an object of any modelled kind, as flat as a file gives it.
type objectForm struct {
	kind            Kind
	namespace, name string

	// template also holds a node's labels, and its capacity as Requests. A workload's
	// labels and selector are nil where they follow from the rest.
	template Template
	selector labels.Selector

	node   string
	source Source

	replicas, minReadySeconds, historyLimit int
	placement                               []string
	strategy                                Strategy
	maxSurge, maxUnavailable                intstr.IntOrString
	paused                                  bool
	history                                 []objectForm

	port        int32
	serviceType ServiceType

	count, maxPods int
	sources        []Source // nil until resolved, if not given
	unschedulable  bool
}

var (
	blankObject = objectForm{
		namespace: DefaultNamespace, template: Template{Image: "v1", Grace: DefaultGrace}, source: SourceAPI,
		replicas: 1, historyLimit: 10, strategy: RollingUpdate, maxSurge: quarter, maxUnavailable: quarter,
		port: 80, serviceType: LoadBalancer, maxPods: DefaultMaxPods,
	}
	quarter    = intstr.FromString("25%")
	allSources = []Source{SourceAPI, SourceFile, SourceHTTP, SourceEtcd}
)

// declared is an object and where it came from.
type declared struct {
	object Object
	at     record
	// imported objects come from manifests, and get the nodes that they need.
	imported bool
	place    manifestPlace
}

// failWith notes a problem with a field of an object, wherever that is defined.
func (r *reader) failWith(d declared, field, format string, args ...any) {
	if d.place.file != nil {
		r.found = append(r.found, d.place.file.problemAt(d.place.line, d.place.column, format, args...))
	} else {
		r.fail(d.at.at(field), format, args...)
	}
}

// readObjects reads one item of a list of objects, which for nodes may stand for many.
// An empty kind is the item's to give.
func (r *reader) readObjects(n *yaml.Node, kind Kind) []declared {
	form, m := blankObject, record{node: n}
	if isMapping(n) {
		m, _ = r.keywords(n, "")
		var others []string
		if kind == "" {
			if m.get("kind") == nil {
				r.fail(n, `an item of objects needs "kind"`)
			} else {
				kind, others = kindValue.read(r, m.get("kind")), []string{"kind"}
			}
		}
		if kind != "" {
			listedFields[kind].read(r, m, kindPhrase(kind), &form, others...)
		}
	} else if bare := unalias(n); kind != "" && bare.Tag == "!!str" {
		form.name = nameValue.read(r, n)
	} else if kind == KindNode && bare.Tag == "!!int" {
		r.fail(n, "for %[1]s nodes, write {name: node, count: %[1]s}", clip(bare.Value, quoteWidth))
	} else {
		r.mismatch(n, "a mapping such as {name: web}")
	}
	if form.kind = kind; form.name == "" || m.get("count") != nil && kind == KindNode && form.count == 0 {
		r.partial = true
		return nil
	}
	return r.build(form, m)
}

func kindPhrase(kind Kind) string {
	if kind == KindReplicaSet || kind == KindReplicationController {
		return "an " + string(kind)
	}
	return "a " + string(kind)
}

// build checks a form, and makes the objects that it stands for.
func (r *reader) build(form objectForm, m record) []declared {
	if form.kind == KindNode {
		return r.buildNodes(form, m)
	}
	object := form.object()
	if form.source != SourceAPI && form.source != "" && m.get("node") == nil {
		r.fail(m.at("source"), `a static pod needs "node": the scheduler places only pods from the API`)
	}
	if w, ok := workloadOf(object); ok && !w.Selector.Matches(w.Template.Labels) {
		r.fail(m.at("selector"), "selector %s does not match the labels %s", quote(w.Selector.String()), quote(w.Template.Labels.String()))
	} else if ok && w.Selector.Empty() {
		r.fail(m.at("labels"), "%s needs at least one label to select its pods by", kindPhrase(form.kind))
	}
	if form.kind == KindDeployment {
		r.checkBounds(form, m)
	}
	return []declared{{object: object, at: m}}
}

func (r *reader) buildNodes(form objectForm, m record) []declared {
	if m.get("sources") != nil && len(form.sources) == 0 {
		r.fail(m.at("sources"), "a node needs at least one source")
	}
	form.sources = slices.DeleteFunc(form.sources, func(s Source) bool { return s == "" })
	if form.count == 0 {
		return []declared{{object: form.object(), at: m}}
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
	nodes := make([]declared, form.count)
	for i := range nodes {
		form.name = stem + strconv.Itoa(i+1)
		nodes[i] = declared{object: form.object(), at: m}
	}
	return nodes
}

// checkBounds stands for ValidateDeploymentStrategy. m gives the fields that led to
// the form's values.
func (r *reader) checkBounds(form objectForm, m record) {
	amount := func(bound intstr.IntOrString) int {
		n, _ := strconv.Atoi(strings.TrimSuffix(bound.String(), "%"))
		return n
	}
	given := m.get("maxUnavailable")
	if given == nil {
		given = m.get("maxSurge")
	}
	switch {
	case given == nil:
	case form.strategy == Recreate:
		r.fail(given, "maxSurge and maxUnavailable are for the strategy RollingUpdate, not Recreate")
	case form.maxUnavailable.Type == intstr.String && amount(form.maxUnavailable) > 100:
		r.fail(given, "maxUnavailable cannot be above 100%%")
	case amount(form.maxSurge) == 0 && amount(form.maxUnavailable) == 0:
		r.fail(given, "maxSurge and maxUnavailable cannot both be 0, or a rollout could take no step")
	}
}

func (f objectForm) object() Object {
	switch f.kind {
	case KindNode:
		return Node{f.name, f.sources, f.template.Requests, f.maxPods, f.podTemplate(nil).Labels, f.unschedulable}
	case KindPod:
		return Pod{Namespace: f.namespace, Name: f.name, Node: f.node, Source: f.source, Template: f.podTemplate(nil)}
	case KindService:
		return Service{Namespace: f.namespace, Name: f.name, Port: f.port, Type: f.serviceType}
	case KindDeployment:
		w := f.workload()
		history := mapped(f.history, func(old objectForm) Template { return old.podTemplate(w.Template.Labels) })
		return Deployment{w, f.strategy, f.maxSurge, f.maxUnavailable, f.paused, f.historyLimit, history}
	default:
		return ReplicaSet{f.workload(), f.kind}
	}
}

// podTemplate is the template, with these labels if none were given.
func (f objectForm) podTemplate(implied labels.Set) Template {
	t := f.template
	if t.Labels == nil {
		t.Labels = implied
	}
	if len(t.Labels) == 0 {
		t.Labels = nil
	}
	if len(t.NodeSelector) == 0 {
		t.NodeSelector = nil
	}
	return t
}

// impliedLabels is a workload's labels if it gives none.
func (f objectForm) impliedLabels() labels.Set {
	if f.selector != nil {
		set, _ := equalities(f.selector)
		return set
	}
	return labels.Set{"app": f.name}
}

func (f objectForm) workload() Workload {
	w := Workload{
		Namespace: f.namespace, Name: f.name, Replicas: f.replicas, Selector: f.selector,
		Template: f.podTemplate(f.impliedLabels()), MinReadySeconds: f.minReadySeconds, Placement: f.placement,
	}
	if w.Selector == nil {
		w.Selector = labels.SelectorFromValidatedSet(w.Template.Labels)
	}
	return w
}

func workloadOf(object Object) (Workload, bool) {
	switch o := object.(type) {
	case ReplicaSet:
		return o.Workload, true
	case Deployment:
		return o.Workload, true
	}
	return Workload{}, false
}

// formOf is the shortest form that gives a modelled object.
func formOf(object Object) objectForm {
	f, ref := blankObject, object.Ref()
	if f.kind, f.name = ref.Kind, ref.Name; ref.Namespace != "" {
		f.namespace = ref.Namespace
	}
	if w, ok := workloadOf(object); ok {
		f.setWorkload(w)
	}
	switch o := object.(type) {
	case Node:
		f.sources, f.template.Requests, f.maxPods, f.unschedulable = o.Sources, o.Capacity, o.MaxPods, o.Unschedulable
		f.setLabels(o.Labels, nil)
	case Pod:
		f.node, f.source, f.template = o.Node, o.Source, o.Template
		f.setLabels(o.Template.Labels, nil)
	case Service:
		f.port, f.serviceType = o.Port, o.Type
	case Deployment:
		f.strategy, f.paused, f.historyLimit = o.Strategy, o.Paused, o.RevisionHistoryLimit
		if o.Strategy != Recreate {
			f.maxSurge, f.maxUnavailable = o.MaxSurge, o.MaxUnavailable
		}
		f.history = mapped(o.History, func(t Template) objectForm {
			old := objectForm{template: t}
			old.setLabels(t.Labels, o.Template.Labels)
			return old
		})
	}
	return f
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

// setLabels leaves out labels that go without saying.
func (f *objectForm) setLabels(set, implied labels.Set) {
	switch {
	case maps.Equal(set, implied):
		set = nil
	case set == nil:
		set = labels.Set{}
	}
	f.template.Labels = set
}
