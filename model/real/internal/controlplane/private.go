package controlplane

import (
	"fmt"
	"reflect"
)

// private points to a field of the struct that owner points to, exported or not.
func private[T any](owner any, name string) *T {
	field := reflect.ValueOf(owner).Elem().FieldByName(name)
	if !field.IsValid() || field.Type() != reflect.TypeFor[T]() {
		panic(fmt.Sprintf("the real engine expects %T to have a field %s of type %s", owner, name, reflect.TypeFor[T]()))
	}
	return (*T)(field.Addr().UnsafePointer())
}
