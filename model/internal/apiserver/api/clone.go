package api

import "example.com/simrun/model/internal/slab"

// versions is the memory for the kinds that change most often.
type versions struct {
	pods        slab.Of[Pod]
	replicaSets slab.Of[ReplicaSet]
	deployments slab.Of[Deployment]
}

// Clone is [Object.Clone] into a store's own memory, which is cheaper. Nothing
// is stored.
func Clone[T Object](s *Store, object T) T { return As[T](s.clone(object)) }

func (s *Store) clone(object Object) Object {
	switch o := object.(type) {
	case *Pod:
		return s.versions.pods.Copy(o)
	case *ReplicaSet:
		return s.versions.replicaSets.Copy(o)
	case *Deployment:
		return s.versions.deployments.Copy(o)
	}
	return object.Clone()
}
