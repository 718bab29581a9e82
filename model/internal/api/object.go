// Package api is the API server: immutable objects, the one store that holds
// them, and the requests and watches through which processes reach it.
package api

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	"example.com/simrun/scenarios/spec"
)

// Key is an interned name: a store has one Key for each Ref, so keys compare by
// pointer. It outlives the objects that bear it.
type Key struct {
	spec.Ref
	// Path is Ref.String().
	Path string
	// Index numbers the keys of one kind from 0, for [Table].
	Index int

	topic   *Topic // of the whole kind
	own     *Topic // of this key alone, once someone watches it
	node    *Topic // of the node that a pod of this name was last bound to
	current Object // nil while there is no such object
}

// UID tells apart objects that have had the same name. Its order is arbitrary.
type UID uint64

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
type Deletion struct{ At, Grace time.Duration }

// Object is one version of a stored object. Once stored, it never changes.
type Object interface {
	Metadata() *Meta
	// Clone returns a shallow copy, to change and write back.
	Clone() Object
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

// Table maps the keys of one kind to values. Unlike a Go map, its order is fixed.
type Table[V any] struct{ values []V }

// Get returns the value for key, or the zero value.
func (t *Table[V]) Get(key *Key) (v V) {
	if key.Index < len(t.values) {
		v = t.values[key.Index]
	}
	return v
}

// At returns where the value for key is kept, until the next call of At.
func (t *Table[V]) At(key *Key) *V {
	if key.Index >= len(t.values) {
		const leastRoom, spareShare = 8, 4
		n := key.Index + 1
		if key.topic != nil {
			n = len(key.topic.keys) // a table that holds one key tends to hold them all
		}
		n += max(n/spareShare, leastRoom)
		t.values = append(make([]V, 0, n), t.values...)[:n]
	}
	return &t.values[key.Index]
}

// Values lists the values in the order of their keys, with zero values between.
func (t *Table[V]) Values() []V { return t.values }
