package rest

import (
	"bytes"
	"fmt"
	"net/http"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/watch"

	"example.com/simrun/model/internal/apiserver/api"
)

// The fields by which every kind can be selected.
const (
	nameField      = "metadata.name"
	namespaceField = "metadata.namespace"
)

var partialType = metav1.TypeMeta{APIVersion: "meta.k8s.io/v1", Kind: "PartialObjectMetadata"}

// Topic is what a list or a watch reads, before its selectors.
func (s *Server) Topic(r *Request) *api.Topic { return s.store.Topic(r.Ref.Kind) }

// List answers a list request from a snapshot of its topic.
func (s *Server) List(r *Request, list api.List) Response {
	var items [][]byte
	for _, object := range s.selected(r, list) {
		items = append(items, r.shape(s.render(r.resource, object)))
	}
	return r.listOf(items, list.Version)
}

func (r *Request) listOf(items [][]byte, version api.Version) Response {
	t := r.itemType()
	return Response{Code: http.StatusOK, Body: fmt.Appendf(nil, `{"kind":%q,"apiVersion":%q,"metadata":{"resourceVersion":"%d"},"items":[%s]}`,
		t.Kind+"List", t.APIVersion, version, bytes.Join(items, []byte(",")))}
}

// InitialEvents is how a watch with [Request.Initial] begins: an ADDED event for
// each object, and the closing bookmark if it asked for one.
func (s *Server) InitialEvents(r *Request, list api.List) []byte {
	var stream []byte
	for _, object := range s.selected(r, list) {
		stream = append(stream, event(watch.Added, r.shape(s.render(r.resource, object)))...)
	}
	if r.bookmark {
		stream = append(stream, event(watch.Bookmark, encode(metav1.PartialObjectMetadata{
			TypeMeta: r.itemType(),
			ObjectMeta: metav1.ObjectMeta{
				ResourceVersion: versionText(list.Version),
				Annotations:     map[string]string{metav1.InitialEventsAnnotationKey: "true"},
			},
		}))...)
	}
	return stream
}

// Event is the line of a watch's stream that reports a change, or nil if the
// watch does not select it. An object that enters or leaves the selection is
// ADDED or DELETED.
func (s *Server) Event(r *Request, change *api.Change) []byte {
	was, is := s.Selects(r, change.Old), s.Selects(r, change.New)
	switch {
	case was && is:
		return event(watch.Modified, r.shape(s.render(r.resource, change.New)))
	case is:
		return event(watch.Added, r.shape(s.render(r.resource, change.New)))
	case was:
		last := s.document(r.resource, change.Old)
		last.SetResourceVersion(versionText(change.Version))
		return event(watch.Deleted, r.shape(encode(last.Object)))
	}
	return nil
}

// ErrorEvent is the line that ends a watch's stream with a [Failure]. After
// api.ErrExpired, a reflector lists again.
func ErrorEvent(err error) []byte { return event(watch.Error, Failure(err).Body) }

func event(kind watch.EventType, object []byte) []byte {
	return fmt.Appendf(nil, "{\"type\":%q,\"object\":%s}\n", kind, object)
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
		if values.Has(term.Field) {
			continue
		}
		if value := lookUp(s.document(r.resource, object), term.Field); value != nil {
			values[term.Field] = fmt.Sprint(value)
		} else if term.Field == "spec.unschedulable" {
			values[term.Field] = "false"
		}
	}
	return r.Fields.Matches(values)
}

func (r *Request) itemType() metav1.TypeMeta {
	if r.metadataOnly {
		return partialType
	}
	return metav1.TypeMeta{APIVersion: r.resource.apiVersion(), Kind: r.resource.gvk.Kind}
}

// shape cuts an object down to its metadata, if the client asked for no more.
func (r *Request) shape(object []byte) []byte {
	if !r.metadataOnly {
		return object
	}
	var partial metav1.PartialObjectMetadata
	mustDecode(object, &partial)
	partial.TypeMeta = partialType
	return encode(partial)
}
