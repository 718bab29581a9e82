package rest

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/client-go/applyconfigurations"
	openapi "k8s.io/kube-openapi/pkg/validation/spec"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"example.com/simrun/model/internal/api"
	"example.com/simrun/scenarios/spec"
)

// earlierWriters owns the fields that an object has at its first apply. Until
// then nothing is tracked, which saves most runs the cost.
const earlierWriters = "before-first-apply"

// apply is server-side apply.
func (s *Server) apply(by api.Author, r *Request, current api.Object) (Response, error) {
	if current == nil && r.Subresource != "" {
		return Response{}, r.notFound()
	}
	intent := &document{}
	if err := decodeJSON(r.body, &intent.Object); err != nil {
		return Response{}, badRequest(fmt.Errorf("error decoding YAML: %w", err))
	}
	old := r.resource.blank()
	if current != nil {
		old = s.document(r.resource, current)
	}
	doc, err := s.merge(r, old, intent)
	if err != nil {
		return Response{}, err
	}
	if err := r.place(doc); err != nil {
		return Response{}, err
	}
	if current != nil {
		return s.update(by, r, current, old, doc)
	}
	if err := r.checkUID(doc, nil); err != nil {
		return Response{}, err
	}
	doc.SetResourceVersion("")
	return s.create(by, r, doc)
}

func (s *Server) merge(r *Request, old, intent *document) (*document, error) {
	managers, err := r.resource.managers()
	if err != nil {
		return nil, err
	}
	live := old.DeepCopy()
	if old.GetUID() != "" && !tracked(old) {
		live.SetManagedFields(managers.adopt(r.resource, old))
	}
	merged, err := managers[r.Subresource].Apply(live, intent, r.manager, r.force)
	if err != nil {
		return nil, err
	}
	doc, err := r.resource.decode(encode(merged))
	if err != nil {
		return nil, err
	}
	s.restamp(doc, old)
	return doc, nil
}

// track records who owns the fields that an update changes, if the object has
// ever been applied.
func (s *Server) track(r *Request, old, doc *document) *document {
	managers, err := fieldManagers(nil), errors.ErrUnsupported
	if tracked(old) {
		managers, err = r.resource.managers()
	}
	if err != nil {
		doc.SetManagedFields(old.GetManagedFields())
		return doc
	}
	doc = managers[r.Subresource].UpdateNoErrors(old, doc, r.manager).(*document)
	s.restamp(doc, old)
	return doc
}

func tracked(doc *document) bool { return lookUp(doc, "metadata.managedFields") != nil }

// restamp replaces the library's wall-clock times: an entry bears the simulated
// time at which its set of fields last changed.
func (s *Server) restamp(doc, old *document) {
	entries, before := doc.GetManagedFields(), old.GetManagedFields()
	if len(entries) == 0 {
		return
	}
	for i := range entries {
		entry := &entries[i]
		if !slices.ContainsFunc(before, func(was metav1.ManagedFieldsEntry) bool {
			entry.Time = was.Time
			return reflect.DeepEqual(*entry, was)
		}) {
			entry.Time = new(s.now())
		}
	}
	slices.SortFunc(entries, func(a, b metav1.ManagedFieldsEntry) int {
		return cmp.Or(cmp.Compare(a.Operation, b.Operation), cmp.Compare(a.Manager, b.Manager),
			cmp.Compare(a.APIVersion, b.APIVersion), cmp.Compare(a.Subresource, b.Subresource))
	})
	doc.SetManagedFields(entries)
}

// fieldManagers has a manager for a resource, under "", and for its subresources.
type fieldManagers map[Subresource]*managedfields.FieldManager

// adopt gives all of an untracked object's fields to earlierWriters.
func (m fieldManagers) adopt(r *resource, doc *document) []metav1.ManagedFieldsEntry {
	// The library tracks an update only if the old object has an entry.
	start := r.blank()
	start.SetUID(doc.GetUID())
	start.SetManagedFields([]metav1.ManagedFieldsEntry{{
		Manager: earlierWriters, Operation: metav1.ManagedFieldsOperationUpdate, APIVersion: r.apiVersion(), FieldsType: "FieldsV1",
	}})
	owned := m[""].UpdateNoErrors(start, doc.DeepCopy(), earlierWriters).(*document)
	if r.hasStatus {
		copyField(owned, start, "status")
		owned = m[Status].UpdateNoErrors(owned, doc.DeepCopy(), earlierWriters).(*document)
	}
	return owned.GetManagedFields()
}

func (r *resource) manageFields(types func() (managedfields.TypeConverter, error)) {
	r.managers = sync.OnceValues(func() (fieldManagers, error) {
		converter, err := types()
		if err != nil {
			return nil, err
		}
		managers := fieldManagers{}
		for _, sub := range []Subresource{"", Status, Scale} {
			ignored := fieldpath.NewExcludeFilterSetMap(map[fieldpath.APIVersion]*fieldpath.Set{fieldpath.APIVersion(r.apiVersion()): r.outOfReach(sub)})
			managers[sub], err = managedfields.NewDefaultCRDFieldManager(converter, documents{}, documents{}, documents{}, r.gvk, r.gvk.GroupVersion(), string(sub), ignored)
			if err != nil {
				return nil, err
			}
		}
		return managers, nil
	})
}

// outOfReach is the fields that a write cannot come to own.
func (r *resource) outOfReach(sub Subresource) *fieldpath.Set {
	path := fieldpath.MakePathOrDie
	switch {
	case !r.hasStatus:
		return fieldpath.NewSet()
	case sub != Status:
		return fieldpath.NewSet(path("status"))
	case r.goType == nil:
		return fieldpath.NewSet(path("spec"), path("metadata"))
	case r.kind() == spec.KindDeployment:
		return fieldpath.NewSet(path("spec"), path("metadata", "labels"))
	case r.kind() == spec.KindPod:
		return fieldpath.NewSet(path("spec"), path("metadata", "ownerReferences"))
	}
	return fieldpath.NewSet(path("spec"))
}

var builtInTypes = sync.OnceValues(func() (managedfields.TypeConverter, error) {
	return applyconfigurations.NewTypeConverter(builtInScheme()), nil
})

// metadataSchema says how the metadata of a custom resource merges.
const metadataSchema = `{"type": "object", "x-kubernetes-preserve-unknown-fields": true, "properties": {
	"labels":      {"type": "object", "additionalProperties": {"type": "string"}},
	"annotations": {"type": "object", "additionalProperties": {"type": "string"}},
	"finalizers":  {"type": "array", "x-kubernetes-list-type": "set", "items": {"type": "string"}},
	"ownerReferences": {"type": "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["uid"], "items": {
		"type": "object", "x-kubernetes-map-type": "atomic", "x-kubernetes-preserve-unknown-fields": true,
		"properties": {"uid": {"type": "string"}}}}}}`

func customTypes(resources []*resource) (managedfields.TypeConverter, error) {
	var metadata openapi.Schema
	mustDecode([]byte(metadataSchema), &metadata)
	models := map[string]*openapi.Schema{}
	for _, r := range resources {
		model := r.schema.shape.ToKubeOpenAPI()
		model.SetProperty("metadata", metadata).SetProperty("kind", *openapi.StringProperty()).SetProperty("apiVersion", *openapi.StringProperty())
		model.AddExtension("x-kubernetes-group-version-kind", []any{map[string]any{"group": r.gvk.Group, "version": r.gvk.Version, "kind": r.gvk.Kind}})
		models[r.gvk.Group+"."+r.gvk.Version+"."+r.gvk.Kind] = model
	}
	return managedfields.NewTypeConverter(models, false)
}

// documents is what a field manager needs of a scheme. Versions differ only in
// name, and defaults come afterwards, from decode.
type documents struct{ runtime.ObjectConvertor }

func (documents) Default(runtime.Object) {}

func (documents) New(gvk schema.GroupVersionKind) (runtime.Object, error) {
	doc := &document{}
	doc.SetGroupVersionKind(gvk)
	return doc, nil
}

func (documents) ConvertToVersion(in runtime.Object, target runtime.GroupVersioner) (runtime.Object, error) {
	have := in.GetObjectKind().GroupVersionKind()
	if want, ok := target.KindForGroupVersionKinds([]schema.GroupVersionKind{have}); ok && want != have {
		in = in.DeepCopyObject()
		in.GetObjectKind().SetGroupVersionKind(want)
	}
	return in, nil
}
