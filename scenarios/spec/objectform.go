package spec

import (
	"cmp"
	"maps"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// objectForm is an object of any modelled kind, as flat as a file gives it.
type objectForm struct {
	kind            *kindForm // nil in a form that is not a whole object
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
// A nil kind is the item's to give.
func (r *reader) readObjects(n *yaml.Node, kind *kindForm) []declared {
	form, m := blankObject, record{node: n}
	switch bare := unalias(n); {
	case isMapping(n):
		m, _ = r.keywords(n, "")
		var others []string
		if kind == nil {
			kind, others = r.readKind(m), []string{"kind"}
		}
		if kind != nil {
			kind.listed.read(r.yamlReader, m, kind.phrase, &form, others...)
		}
	case kind != nil && bare.Tag == "!!str":
		form.name = nameValue.read(r.yamlReader, n)
	case kind == nodeKind && bare.Tag == "!!int":
		r.fail(n, "for %[1]s nodes, write {name: node, count: %[1]s}", clip(bare.Value, quoteWidth))
	default:
		r.mismatch(n, "a mapping such as {name: web}")
	}
	if form.name == "" || m.get("count") != nil && kind == nodeKind && form.count == 0 {
		r.partial = true
		return nil
	}
	form.kind = kind
	return r.declare(form, m)
}

// readKind is the kind that an item gives, or nil after a problem.
func (r *reader) readKind(m record) *kindForm {
	if m.get("kind") == nil {
		r.fail(m.node, `an item of objects needs "kind"`)
		return nil
	}
	return kindValue.read(r.yamlReader, m.get("kind")).form()
}

// declare builds the objects of a form that was read from m.
func (r *reader) declare(form objectForm, m record) []declared {
	return mapped(form.kind.build(r, form, m), func(o Object) declared { return declared{object: o, at: m} })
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

// formOf is the shortest form that gives a modelled object.
func formOf(object Object) objectForm {
	f, ref := blankObject, object.Ref()
	f.kind, f.namespace, f.name = ref.Kind.form(), cmp.Or(ref.Namespace, DefaultNamespace), ref.Name
	object.flatten(&f)
	return f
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
