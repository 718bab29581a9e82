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
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"
)

// document is an object of any kind, while a request works on it.
type document = unstructured.Unstructured

// decode reads an object as the real server's decoder does: it drops unknown
// fields and fills in defaults.
func (r *resource) decode(data []byte) (*document, error) {
	doc := &document{}
	var err error
	if r.goType != nil {
		typed := r.newTyped()
		if err = utiljson.Unmarshal(data, typed); err == nil {
			setDefaults(typed)
			doc = documentOf(typed)
		}
	} else if err = decodeJSON(data, &doc.Object); err == nil {
		if doc.GetKind() == "" {
			err = errors.New("its kind is missing")
		} else {
			err = r.schema.coerce(doc.Object)
		}
	}
	if err != nil {
		return nil, badRequest(fmt.Errorf("%[1]s in version %[2]q cannot be handled as a %[1]s: %[3]w", r.gvk.Kind, r.gvk.Version, err))
	}
	if got := cmp.Or(doc.GetAPIVersion(), r.apiVersion()); got != r.apiVersion() {
		return nil, apierrors.NewBadRequest(fmt.Sprintf("the API version in the data (%s) does not match the expected API version (%s)", got, r.apiVersion()))
	}
	if got := cmp.Or(doc.GetKind(), r.gvk.Kind); got != r.gvk.Kind {
		return nil, apierrors.NewBadRequest(fmt.Sprintf("a %s cannot be handled as a %s", got, r.gvk.Kind))
	}
	doc.SetGroupVersionKind(r.gvk)
	return doc, nil
}

// newTyped is the zero value of a built-in kind.
func (r *resource) newTyped() runtime.Object {
	return reflect.New(r.goType).Interface().(runtime.Object)
}

// typed is a decoded document of a built-in kind, as its Go type. It is nil if
// doc is.
func (r *resource) typed(doc *document) runtime.Object {
	if doc == nil {
		return nil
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

func documentOf(typed runtime.Object) *document {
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
