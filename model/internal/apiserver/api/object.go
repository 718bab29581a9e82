// Package api is the API server: immutable objects, the one store that holds
// them, and the requests and watches through which processes reach it.
package api

import (
	"fmt"
	"reflect"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	"example.com/simrun/scenarios/spec"
)

// Key is an interned name: a store has one Key for each Ref, so keys compare by
// pointer. It outlives the objects that bear it.
type Key struct {
	// Index numbers the keys of one kind from 0, for [Table].
	Index   int
	kind    int    // numbers the store's kinds from 0, for [Map]
	current Object // nil while there is no such object
	topic   *Topic // of the whole kind
	node    *Topic // of the node that a pod of this name was last bound to
	// Path is Ref.String().
	Path string

	own *Topic // of this key alone, once someone watches it
	spec.Ref
}

// UID tells apart objects that have had the same name. Its order is arbitrary.
type UID uint64

// Text is how clients see the UID.
func (u UID) Text() string {
	digits := fmt.Sprintf("%016x", uint64(u))
	return digits[:8] + "-" + digits[8:12] + "-" + digits[12:] + "-8000-000000000000"
}

// Version is a resource version. One counter serves the whole store.
type Version int64

// Opaque is the part of an object that the models carry but never read.
type Opaque = spec.Manifest

// Owner is an owner reference.
type Owner struct {
	Key        *Key
	UID        UID
	Controller bool
	// Blocks holds up the owner's foreground deletion.
	Blocks bool
}

// Finalizer is a name in metadata.finalizers.
type Finalizer string

// The finalizers that modelled controllers act on.
const (
	OrphanFinalizer     Finalizer = "orphan"
	ForegroundFinalizer Finalizer = "foregroundDeletion"
	BalancerFinalizer   Finalizer = "service.kubernetes.io/load-balancer-cleanup"
)

// Meta is the metadata of every object. Its maps and slices are shared between
// versions, so they are replaced and never changed.
type Meta struct {
	Key        *Key
	UID        UID
	Version    Version
	Generation int64
	// Created is negative for an object that was there at the start.
	Created    time.Duration
	Labels     labels.Set
	Owners     []Owner
	Finalizers []Finalizer
	// Deletion is nil until deletion begins.
	Deletion *Deletion
	Original Opaque
}

// Deletion records when an object was told to go, and the grace that it has.
type Deletion struct {
	At, Grace time.Duration
	// Late is zero unless the grace was shortened to one that would have ended in the past.
	Late time.Duration
}

// Deadline is the deletion timestamp.
func (d *Deletion) Deadline() time.Duration { return d.At + d.Grace + d.Late }

// Object is one version of a stored object. Once stored, it never changes.
type Object interface {
	Metadata() *Meta
	// Clone returns a shallow copy, to change and write back.
	Clone() Object

	// replicas is spec.replicas, or zero for a kind that does not scale.
	replicas() int
	// sameSpec reports whether an update from old leaves the generation alone.
	sameSpec(old Object) bool
	// takeSpec and set change a clone, as the steps apply and set do.
	takeSpec(built Object)
	set(spec.Change)
	// describe says what a controller needs to know of the object, or nothing.
	describe() string
	// describeUpdate says what a write did, or nothing if it was an ordinary edit.
	describeUpdate(old Object) string
}

// Claimant is an object that adopts whatever its selector matches.
type Claimant interface {
	Object
	Selects(labels.Set) bool
}

// Metadata implements [Object].
func (m *Meta) Metadata() *Meta { return m }

// Deleting reports whether the object has a deletion timestamp.
func (m *Meta) Deleting() bool { return m.Deletion != nil }

// Controller is the owner that manages the object. Its Key is nil if none does.
func (m *Meta) Controller() Owner {
	for _, o := range m.Owners {
		if o.Controller {
			return o
		}
	}
	return Owner{}
}

// AsController is a list of owners that makes this object the controller.
func (m *Meta) AsController() []Owner {
	return []Owner{{Key: m.Key, UID: m.UID, Controller: true, Blocks: true}}
}

// Disown drops the reference to an owner.
func (m *Meta) Disown(owner UID) {
	m.Owners = slices.DeleteFunc(slices.Clone(m.Owners), func(o Owner) bool { return o.UID == owner })
}

// Has reports whether the object has the finalizer.
func (m *Meta) Has(f Finalizer) bool { return slices.Contains(m.Finalizers, f) }

// Hold adds a finalizer.
func (m *Meta) Hold(f Finalizer) {
	if !m.Has(f) {
		m.Finalizers = append(slices.Clip(m.Finalizers), f)
	}
}

// Release removes a finalizer.
func (m *Meta) Release(f Finalizer) {
	m.Finalizers = slices.DeleteFunc(slices.Clone(m.Finalizers), func(have Finalizer) bool { return have == f })
}

// Copy is Clone for an object of a known type.
func Copy[T any](object *T) *T {
	c := *object
	return &c
}

// As is the object as a T, or nil if it is nil or of another type.
func As[T Object](object Object) T {
	typed, _ := object.(T)
	return typed
}

// same reports whether two specs are equal. Most writes keep the very one.
func same[T any](a, b *T) bool { return a == b || reflect.DeepEqual(a, b) }
