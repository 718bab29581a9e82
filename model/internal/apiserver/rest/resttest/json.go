package resttest

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
)

type document = unstructured.Unstructured

// Parse reads a JSON object, and panics at anything else.
func Parse(data []byte) *unstructured.Unstructured {
	doc := &document{}
	utilruntime.Must(utiljson.Unmarshal(data, &doc.Object))
	return doc
}

// Encode writes a value that cannot fail to be written.
func Encode[T any](value T) []byte {
	data, err := utiljson.Marshal(value)
	utilruntime.Must(err)
	return data
}
