package rest

import (
	"errors"
	"sync"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/client-go/applyconfigurations"
	openapi "k8s.io/kube-openapi/pkg/validation/spec"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
)

// fieldManagers has a manager for a resource, under "", and for its subresources.
type fieldManagers map[Subresource]*managedfields.FieldManager

func (r *resource) manageFields(types func() (managedfields.TypeConverter, error)) {
	r.managers = sync.OnceValues(func() (fieldManagers, error) {
		converter, err := types()
		if err != nil {
			return nil, err
		}
		managers := fieldManagers{}
		for _, sub := range []Subresource{"", Status, Resize} {
			ignored := fieldpath.NewExcludeFilterSetMap(map[fieldpath.APIVersion]*fieldpath.Set{fieldpath.APIVersion(r.apiVersion()): r.outOfReach(sub)})
			managers[sub], err = managedfields.NewDefaultCRDFieldManager(converter, documents{}, documents{}, documents{r}, r.gvk, r.gvk.GroupVersion(), string(sub), ignored)
			if err != nil {
				return nil, err
			}
		}
		managers[Scale], err = managedfields.NewDefaultCRDFieldManager(managedfields.NewDeducedTypeConverter(),
			documents{}, documents{}, documents{r}, scaleKind, scaleKind.GroupVersion(), string(Scale), nil)
		return managers, err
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
	}
	kept := fieldpath.NewSet(path("spec"))
	for _, name := range r.keptByStatus {
		kept.Insert(path("metadata", name))
	}
	return kept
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
type documents struct{ resource *resource }

func (documents) Default(runtime.Object) {}

func (d documents) New(schema.GroupVersionKind) (runtime.Object, error) {
	return d.resource.blank(), nil
}

func (documents) Convert(_, _, _ any) error { return errors.ErrUnsupported }

func (documents) ConvertFieldLabel(_ schema.GroupVersionKind, label, value string) (string, string, error) {
	return label, value, nil
}

func (documents) ConvertToVersion(in runtime.Object, target runtime.GroupVersioner) (runtime.Object, error) {
	have := in.GetObjectKind().GroupVersionKind()
	if want, ok := target.KindForGroupVersionKinds([]schema.GroupVersionKind{have}); ok && want != have {
		in = in.DeepCopyObject()
		in.GetObjectKind().SetGroupVersionKind(want)
	}
	return in, nil
}
