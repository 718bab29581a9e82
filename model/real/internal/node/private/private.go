// Package private reaches the fields that the kubelet does not export. They are the only
// way to give it stand-ins for parts of a machine without changing its code.
package private

import (
	"fmt"
	"reflect"
)

// Field points to the field at the end of a path from the struct that owner points to.
// The path may go through pointers and interfaces. It panics if upstream has no such
// field of type T.
func Field[T any](owner any, path ...string) *T {
	value := reflect.ValueOf(owner)
	for _, name := range path {
		for value.Kind() == reflect.Pointer || value.Kind() == reflect.Interface {
			value = value.Elem()
		}
		if value.Kind() != reflect.Struct {
			value = reflect.Value{}
			break
		}
		value = value.FieldByName(name)
	}
	if !value.IsValid() || value.Type() != reflect.TypeFor[T]() {
		panic(fmt.Sprintf("in this Kubernetes, %T has no field %v of type %v", owner, path, reflect.TypeFor[T]()))
	}
	return (*T)(value.Addr().UnsafePointer())
}
