package rest

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/fields"
	"sigs.k8s.io/structured-merge-diff/v6/value"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

// The fields by which every kind can be selected.
const (
	nameField      = "metadata.name"
	namespaceField = "metadata.namespace"
)

// Topic is what a list or a watch reads, before its selectors. A real kubelet's has
// only what it selects, so that its faults and its cost concern no other node.
func (s *Server) Topic(r *Request) *api.Topic {
	node, _ := r.Fields.RequiresExactMatch("spec.nodeName")
	name, _ := r.Fields.RequiresExactMatch(nameField)
	switch {
	case s.real == nil:
	case node != "" && r.Ref.Kind == spec.KindPod:
		return s.store.PodsOn(node)
	case name != "" && r.scoped():
		return s.store.Only(s.store.Key(spec.Ref{Kind: r.Ref.Kind, Namespace: r.Ref.Namespace, Name: name}))
	}
	return s.store.Topic(r.Ref.Kind)
}

// List answers a list request from a snapshot of its topic.
func (s *Server) List(r *Request, list api.List) Response {
	var items []*rendering
	for _, object := range s.selected(r, list) {
		items = append(items, s.render(r.resource, object))
	}
	return Response{Code: http.StatusOK, Body: r.shapeList(items, list.Version), mediaType: r.replyType()}
}

// selected is the objects that a request selects, in the order of etcd's keys.
func (s *Server) selected(r *Request, list api.List) []api.Object {
	objects := slices.DeleteFunc(slices.Clone(list.Items), func(o api.Object) bool { return !s.Selects(r, o) })
	slices.SortFunc(objects, func(a, b api.Object) int {
		x, y := a.Metadata().Key, b.Metadata().Key
		if x.Namespace == y.Namespace {
			return strings.Compare(x.Name, y.Name)
		}
		return strings.Compare(x.Namespace+"/", y.Namespace+"/")
	})
	return objects
}

// Selects reports whether an object of a list's or watch's topic is in its
// namespace and matches its selectors. A nil object is not.
func (s *Server) Selects(r *Request, object api.Object) bool {
	if object == nil {
		return false
	}
	m := object.Metadata()
	if (r.Ref.Namespace != "" && r.Ref.Namespace != m.Key.Namespace) || !r.Labels.Matches(m.Labels) {
		return false
	}
	if r.Fields.Empty() {
		return true
	}
	values := fields.Set{nameField: m.Key.Name, namespaceField: m.Key.Namespace}
	for _, term := range r.Fields.Requirements() {
		if !values.Has(term.Field) {
			values[term.Field] = fieldText(s.render(r.resource, object).object, term.Field)
		}
	}
	return r.Fields.Matches(values)
}

// falseIfUnset lists the selectable fields that are booleans.
var falseIfUnset = []string{"spec.unschedulable", "spec.hostNetwork"}

// fieldText is the value at a path, as a field selector spells it.
func fieldText(object Object, path string) string {
	switch found := fieldAt(object, path); {
	case found != nil:
		return fmt.Sprint(found)
	case slices.Contains(falseIfUnset, path):
		return "false"
	}
	return ""
}

// fieldAt is lookUp for any object. It converts no more than it finds.
func fieldAt(object Object, path string) any {
	if doc, ok := object.(*document); ok {
		return lookUp(doc, path)
	}
	at, err := value.NewValueReflect(object)
	must(err)
	for name := range strings.SplitSeq(path, ".") {
		if !at.IsMap() {
			return nil
		}
		next, found := at.AsMap().Get(name)
		if !found {
			return nil
		}
		at = next
	}
	return at.Unstructured()
}
