package api

import (
	"time"

	"example.com/simrun/scenarios/spec"
)

// Request is one call to the server. It must not change once it is sent.
type Request struct {
	Verb     spec.RequestVerb
	Resource spec.Resource
	// Object names what the request is about, for the trace.
	Object string
	// Key is the object that is asked for. To create one under a generated name,
	// it is the controller's.
	Key *Key
	// Body is the object to create or update. A create with none is a binding if it has a
	// Patch, and otherwise an eviction.
	Body Object
	// Patch, unless nil, is the change to make.
	Patch Patch
	// Options is for a delete or an eviction. Its UID is a patch's precondition too.
	Options DeleteOptions
	// Basis is passed on in the Author.
	Basis Object
	// Backend, unless nil, answers in place of the store.
	Backend Backend
	// Timeout, unless zero, is the longest that the sender waits across a partition.
	Timeout time.Duration
}

// Backend answers requests when they arrive: the store, its HTTP front, or the cloud.
type Backend interface {
	Serve(Author, *Request) (Object, error)
}

// BackendFunc makes a function a Backend.
type BackendFunc func(Author, *Request) (Object, error)

// Serve implements [Backend].
func (f BackendFunc) Serve(by Author, r *Request) (Object, error) { return f(by, r) }

// Serve implements [Backend]. Lists and watches go through a [Feed].
func (s *Store) Serve(by Author, r *Request) (Object, error) {
	switch {
	case r.Patch != nil && r.Verb == spec.RequestCreate:
		return s.bind(by, r)
	case r.Patch != nil:
		return s.Patch(by, r.Key, r.Options.UID, r.Patch.Apply)
	case r.Verb == spec.RequestGet && r.Key.current == nil:
		return nil, ErrNotFound
	case r.Verb == spec.RequestGet:
		return r.Key.current, nil
	case r.Verb == spec.RequestCreate && r.Body == nil:
		return s.Evict(by, r.Key, r.Options)
	case r.Verb == spec.RequestCreate && r.Body.Metadata().Key == nil:
		r.Body.Metadata().Key = s.KeyUnder(r.Key, kindServedAs(r.Resource))
		return s.Create(by, r.Body)
	case r.Verb == spec.RequestCreate:
		return s.Create(by, r.Body)
	case r.Verb == spec.RequestUpdate:
		return s.Update(by, r.Body)
	case r.Verb == spec.RequestDelete:
		return s.Delete(by, r.Key, r.Options)
	}
	panic("api: the store cannot " + r.Verb)
}

// bind stands for BindingREST.Create.
func (s *Store) bind(by Author, r *Request) (Object, error) {
	if pod := As[*Pod](r.Key.current); pod != nil && (pod.Node != "" || pod.Deleting()) {
		return nil, ErrConflict
	}
	return s.Patch(by, r.Key, r.Options.UID, r.Patch.Apply)
}

func kindServedAs(resource spec.Resource) spec.Kind {
	for i := range kinds {
		if kinds[i].resource == resource {
			return kinds[i].name
		}
	}
	return spec.Kind(resource)
}

func about(verb spec.RequestVerb, key *Key) Request {
	return Request{Verb: verb, Resource: key.topic.resource, Object: key.Path, Key: key}
}

func carrying(verb spec.RequestVerb, object Object) Request {
	r := about(verb, object.Metadata().Key)
	r.Body = object
	return r
}

// Get is a request for an object's current version.
func Get(key *Key) Request { return about(spec.RequestGet, key) }

// Create is a request for [Store.Create].
func Create(object Object) Request { return carrying(spec.RequestCreate, object) }

// Generate is a request to create an object that has no Key yet. The server names
// it after its controller.
func Generate(resource spec.Resource, object Object) Request {
	owner := object.Metadata().Controller().Key
	return Request{Verb: spec.RequestCreate, Resource: resource, Object: owner.Path, Key: owner, Body: object}
}

// Update is a request for [Store.Update].
func Update(object Object) Request { return carrying(spec.RequestUpdate, object) }

// PatchOf is a request to patch an object, and no namesake.
func PatchOf(object *Meta, patch Patch) Request {
	r := about(spec.RequestPatch, object.Key)
	r.Patch, r.Options.UID = patch, object.UID
	return r
}

// Bind is a request to create a Binding.
func Bind(pod *Pod, node string) Request {
	r := PatchOf(&pod.Meta, binding(node))
	r.Verb = spec.RequestCreate
	return r
}

// Evict is a request for [Store.Evict].
func Evict(pod *Key, options DeleteOptions) Request {
	r := about(spec.RequestCreate, pod)
	r.Options = options
	return r
}

// Delete is a request for [Store.Delete].
func Delete(key *Key, options DeleteOptions) Request {
	r := about(spec.RequestDelete, key)
	r.Options = options
	return r
}

// DeleteByForce is Delete with no grace period, of the object and no namesake.
func DeleteByForce(object *Meta) Request { return Delete(object.Key, Force(object.UID)) }

// Force is the options of a deletion with no grace period.
func Force(uid UID) DeleteOptions { return DeleteOptions{UID: uid, Grace: new(time.Duration)} }
