package api

import "example.com/simrun/scenarios/spec"

// Request is one call to the server.
type Request struct {
	Verb     spec.RequestVerb
	Resource spec.Resource
	// Object names what the request is about, for the trace.
	Object string
	Apply  Handler
	// Body is passed to Apply.
	Body Object
	// Basis is passed on in the Author.
	Basis Object
}

// Handler does a request's work, when it arrives.
type Handler func(s *Store, by Author, body Object) (Object, error)

// About is a request that concerns one object, which is also its body.
func About(verb spec.RequestVerb, object Object, apply Handler) Request {
	key := object.Metadata().Key
	return Request{Verb: verb, Resource: key.topic.resource, Object: key.Path, Apply: apply, Body: object}
}

func request(verb spec.RequestVerb, key *Key, apply Handler) Request {
	return Request{Verb: verb, Resource: key.topic.resource, Object: key.Path, Apply: apply}
}

// Get is a request for an object's current version.
func Get(key *Key) Request {
	return request(spec.RequestGet, key, func(*Store, Author, Object) (Object, error) {
		if key.current == nil {
			return nil, ErrNotFound
		}
		return key.current, nil
	})
}

// Create is a request for [Store.Create].
func Create(object Object) Request { return About(spec.RequestCreate, object, (*Store).Create) }

// Generate is a request to create a pod or a ReplicaSet, which the server names
// after its controller.
func Generate(object Object) Request {
	return Request{
		Verb: spec.RequestCreate, Resource: ResourceOf(generatedKind(object)), Object: object.Metadata().Controller().Key.Path, Body: object,
		Apply: func(s *Store, by Author, body Object) (Object, error) {
			m := body.Metadata()
			m.Key = s.KeyUnder(m.Controller().Key, generatedKind(body))
			return s.Create(by, body)
		},
	}
}

func generatedKind(object Object) spec.Kind {
	if As[*Pod](object) != nil {
		return spec.KindPod
	}
	return spec.KindReplicaSet
}

// Update is a request for [Store.Update].
func Update(object Object) Request { return About(spec.RequestUpdate, object, (*Store).Update) }

// Patch is a request for [Store.Patch].
func Patch(key *Key, uid UID, edit func(Object) bool) Request {
	return request(spec.RequestPatch, key, func(s *Store, by Author, _ Object) (Object, error) {
		return s.Patch(by, key, uid, edit)
	})
}

// Delete is a request for [Store.Delete].
func Delete(key *Key, options DeleteOptions) Request {
	return request(spec.RequestDelete, key, func(s *Store, by Author, _ Object) (Object, error) {
		return s.Delete(by, key, options)
	})
}

// DeleteByName is Delete with no options, of whatever has the object's name.
func DeleteByName(object Object) Request {
	return About(spec.RequestDelete, object, func(s *Store, by Author, body Object) (Object, error) {
		return s.Delete(by, body.Metadata().Key, DeleteOptions{})
	})
}

// DeleteByForce is Delete with no grace period, of the object and no namesake.
func DeleteByForce(object Object) Request {
	return About(spec.RequestDelete, object, func(s *Store, by Author, body Object) (Object, error) {
		return s.Delete(by, body.Metadata().Key, Force(body.Metadata().UID))
	})
}
