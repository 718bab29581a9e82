package rest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"
)

// Object is an object of any kind: a built-in one as its Go type, and any other
// as an [unstructured.Unstructured].
type Object interface {
	runtime.Object
	metav1.Object
}

// document is an object whose fields are found by name.
type document = unstructured.Unstructured

// decode reads an object as the real server's decoder does: it drops unknown
// fields and fills in defaults. Only a built-in kind can come as protobuf.
func (r *resource) decode(data []byte, asProtobuf bool) (Object, error) {
	object, err := r.unmarshal(data, asProtobuf)
	if err != nil {
		return nil, badRequest(fmt.Errorf("%[1]s in version %[2]q cannot be handled as a %[1]s: %[3]w", r.gvk.Kind, r.gvk.Version, err))
	}
	var t metav1.TypeMeta
	if doc, custom := object.(*document); custom {
		t = metav1.TypeMeta{APIVersion: doc.GetAPIVersion(), Kind: doc.GetKind()}
	} else {
		t = *object.GetObjectKind().(*metav1.TypeMeta)
	}
	if got := cmp.Or(t.APIVersion, r.apiVersion()); got != r.apiVersion() {
		return nil, apierrors.NewBadRequest(fmt.Sprintf("the API version in the data (%s) does not match the expected API version (%s)", got, r.apiVersion()))
	}
	if got := cmp.Or(t.Kind, r.gvk.Kind); got != r.gvk.Kind {
		return nil, apierrors.NewBadRequest(fmt.Sprintf("a %s cannot be handled as a %s", got, r.gvk.Kind))
	}
	object.GetObjectKind().SetGroupVersionKind(r.gvk)
	if r.goType != nil {
		r.strategy().Default(object)
	}
	return object, nil
}

func (r *resource) unmarshal(data []byte, asProtobuf bool) (Object, error) {
	if r.goType != nil {
		typed := r.newTyped()
		if asProtobuf {
			return typed, decodeProtobuf(data, typed)
		}
		return typed, utiljson.Unmarshal(data, typed)
	}
	doc := &document{}
	err := decodeJSON(data, &doc.Object)
	switch {
	case err != nil:
		return nil, err
	case doc.GetKind() == "":
		return nil, errors.New("its kind is missing")
	}
	return doc, r.schema.coerce(doc.Object)
}

// restore decodes a stored Original, which may be nil.
func (r *resource) restore(original []byte) (object Object) {
	if r.goType == nil {
		object = parse(original)
	} else {
		object = r.newTyped()
		_ = utiljson.Unmarshal(original, object) // What an old API version spells otherwise is overlaid.
	}
	object.GetObjectKind().SetGroupVersionKind(r.gvk)
	return object
}

func parse(data []byte) *document {
	doc := &document{}
	if data != nil {
		mustDecode(data, &doc.Object)
	}
	return doc
}

// newTyped is the zero value of a built-in kind.
func (r *resource) newTyped() Object { return reflect.New(r.goType).Interface().(Object) }

// typed is a decoded document as an Object. It is nil if doc is.
func (r *resource) typed(doc *document) Object {
	switch {
	case doc == nil:
		return nil
	case r.goType == nil:
		return doc
	}
	typed := r.newTyped()
	must(runtime.DefaultUnstructuredConverter.FromUnstructured(doc.Object, typed))
	return typed
}

// blank is an object with nothing set but its kind.
func (r *resource) blank() *document {
	doc := &document{}
	if r.goType != nil {
		doc = documentOf(r.newTyped())
	}
	doc.SetGroupVersionKind(r.gvk)
	return doc
}

// documentOf is a copy, for the caller to change.
func documentOf(typed runtime.Object) *document {
	if doc, ok := typed.(*document); ok {
		return doc.DeepCopy()
	}
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(typed)
	must(err)
	return &document{Object: fields}
}

// lookUp is the value at a path such as "spec.replicas", or nil.
func lookUp(doc *document, path string) any {
	value, _, _ := unstructured.NestedFieldNoCopy(doc.Object, strings.Split(path, ".")...)
	return value
}

func same(a, b *document, path string) bool {
	return reflect.DeepEqual(lookUp(a, path), lookUp(b, path))
}

// sameBut compares two documents, leaving out some top-level fields.
func sameBut(a, b *document, ignored ...string) bool {
	x, y := maps.Clone(a.Object), maps.Clone(b.Object)
	for _, name := range ignored {
		delete(x, name)
		delete(y, name)
	}
	return reflect.DeepEqual(x, y)
}

// copyField makes a top-level field, or its absence, the same as in another
// document.
func copyField(to, from *document, name string) {
	if value, ok := from.Object[name]; ok {
		to.Object[name] = runtime.DeepCopyJSONValue(value)
	} else {
		delete(to.Object, name)
	}
}

// decodeJSON minds the case of names and keeps integers whole, as Kubernetes does.
func decodeJSON[T any](data []byte, into *T) error { return utiljson.Unmarshal(data, into) }

func convert[T any](from map[string]any, into *T) error { return decodeJSON(encode(from), into) }

// mustDecode is for JSON that this package has written.
func mustDecode[T any](data []byte, into *T) { must(decodeJSON(data, into)) }

// encode is for API types and decoded JSON, which always encode.
func encode[T any](value T) []byte {
	data, err := json.Marshal(value)
	must(err)
	return data
}

func must(err error) {
	if err != nil {
		panic(fmt.Errorf("simulated API server: %w", err))
	}
}
