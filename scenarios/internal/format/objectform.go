package format

import (
	"cmp"
	"maps"

	"go.yaml.in/yaml/v3"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	"example.com/simrun/scenarios/internal/codec"
	"example.com/simrun/scenarios/internal/kubeyaml"
	"example.com/simrun/scenarios/internal/lists"
	"example.com/simrun/scenarios/internal/manifest"
	"example.com/simrun/scenarios/internal/phrase"
	"example.com/simrun/scenarios/internal/spec"
	"example.com/simrun/scenarios/internal/yamlfile"
)

// objectForm is an object of any modelled kind, as flat as a file gives it.
type objectForm struct {
	kind            *kindForm // nil in a form that is not a whole object
	namespace, name string

	// template also holds a node's labels, and its capacity as Requests. A workload's
	// labels and selector are nil where they follow from the rest.
	template spec.Template // without Details
	details  detailsForm
	selector labels.Selector

	node   string
	source spec.Source

	replicas, minReadySeconds, historyLimit, progressDeadline int
	placement                                                 []string
	strategy                                                  spec.Strategy
	maxSurge, maxUnavailable                                  intstr.IntOrString
	paused                                                    bool
	history                                                   []objectForm

	update                  updateForm
	partition, firstOrdinal int
	podManagement           appsv1.PodManagementPolicyType
	job                     jobForm
	budget                  budgetForm

	port            int32
	serviceType     spec.ServiceType
	serviceSelector labels.Set
	publishNotReady bool

	count, maxPods int
	sources        []spec.Source // nil until resolved, if not given
	unschedulable  bool
	taints         []corev1.Taint
}

var (
	blankObject = objectForm{
		namespace: spec.DefaultNamespace, template: spec.Template{Image: "v1", Grace: spec.DefaultGrace}, source: spec.SourceAPI,
		details: blankDetails, progressDeadline: spec.DefaultProgressDeadlineSeconds,
		replicas: 1, historyLimit: 10, strategy: spec.RollingUpdate, maxSurge: quarter, maxUnavailable: quarter,
		update: blankUpdate, podManagement: appsv1.OrderedReadyPodManagement, job: blankJob, budget: blankBudget,
		port: 80, serviceType: spec.LoadBalancer, maxPods: spec.DefaultMaxPods,
	}
	quarter    = intstr.FromString("25%")
	allSources = []spec.Source{spec.SourceAPI, spec.SourceFile, spec.SourceHTTP, spec.SourceEtcd}
)

// whole reports whether the form gives all of an object.
func (f objectForm) whole() bool { return f.kind != nil }

// declared is an object and where it came from.
type declared struct {
	object spec.Object
	at     codec.Record
	// imported objects come from manifests, and get the nodes that they need.
	imported bool
	place    kubeyaml.Place
	given    manifest.Given
}

// failWith notes a problem with a field of an object, wherever that is defined.
func (r *reader) failWith(d declared, field, format string, args ...any) {
	if d.place.File != nil {
		r.Found = append(r.Found, d.place.File.ProblemAt(d.place.Line, d.place.Column, format, args...))
	} else {
		r.Fail(d.at.At(field), format, args...)
	}
}

// readObjects reads one item of a list of objects, which for nodes may stand for many.
// A nil kind is the item's to give.
func (r *reader) readObjects(n *yaml.Node, kind *kindForm) []declared {
	form, m := blankObject, codec.Record{Node: n}
	switch bare := yamlfile.Unalias(n); {
	case codec.IsMapping(n):
		m, _ = r.Keywords(n, "")
		var others []string
		if kind == nil {
			kind, others = r.readKind(m), []string{"kind"}
		}
		if kind != nil {
			kind.listed.Read(r.Reader, m, kind.phrase, &form, others...)
		}
	case kind != nil && bare.Tag == "!!str":
		form.name = codec.Name.Read(r.Reader, n)
	case kind == nodeKind && bare.Tag == "!!int":
		r.Fail(n, "for %[1]s nodes, write {name: node, count: %[1]s}", phrase.Clip(bare.Value, phrase.QuoteWidth))
	default:
		r.Mismatch(n, "a mapping such as {name: web}")
	}
	if form.name == "" || m.Get("count") != nil && kind == nodeKind && form.count == 0 {
		r.partial = true
		return nil
	}
	form.kind = kind
	return r.declare(form, m)
}

// readKind is the kind that an item gives, or nil after a problem.
func (r *reader) readKind(m codec.Record) *kindForm {
	if m.Get("kind") == nil {
		r.Fail(m.Node, `an item of objects needs "kind"`)
		return nil
	}
	return kindFormOf(kindValue.Read(r.Reader, m.Get("kind")))
}

// declare builds the objects of a form that was read from m.
func (r *reader) declare(form objectForm, m codec.Record) []declared {
	r.checkContainers(form, m)
	return lists.Map(form.kind.build(r, form, m), func(o spec.Object) declared { return declared{object: o, at: m} })
}

// podTemplate is the template, with these labels if none were given.
func (f objectForm) podTemplate(implied labels.Set) spec.Template {
	details := f.details.whole()
	if details.RestartPolicy == corev1.RestartPolicyAlways {
		details.RestartPolicy = ""
	}
	t := f.template.WithDetails(details)
	spec.TidyBindings(&t)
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

// setTemplate is the inverse of podTemplate, but for the labels.
func (f *objectForm) setTemplate(t spec.Template) {
	f.template, f.details = t.WithDetails(spec.Details{}), detailsFormOf(t.Detail())
}

// formOf is the shortest form that gives a modelled object.
func formOf(object spec.Object) objectForm {
	f, ref := blankObject, object.Ref()
	f.kind, f.namespace, f.name = kindFormOf(ref.Kind), cmp.Or(ref.Namespace, spec.DefaultNamespace), ref.Name
	f.kind.flatten(object, &f)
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
