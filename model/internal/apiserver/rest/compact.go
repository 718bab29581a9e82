package rest

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

// compact turns a valid object into the one to store. current and old, which is
// current as it is served, are nil for a new object.
func (s *Server) compact(r *resource, key *api.Key, in Object, current api.Object, old Object) (stored api.Object, err error) {
	stored, original := &api.Other{}, jsonOf(in)
	if r.storage != nil {
		original, err = s.inVersion(r.storage, original)
		if err != nil {
			return nil, err
		}
	}
	if r.model != nil {
		stored, err = r.model.compact(s, in, original, current, old)
	}
	if err != nil {
		return nil, invalid(r.gvk.GroupKind(), key.Name, field.ErrorList{field.Invalid(specPath, field.OmitValueType{}, err.Error())})
	}
	m := stored.Metadata()
	if current != nil {
		*m = *current.Metadata()
	}
	m.Key, m.Original, m.Generation = key, original, max(m.Generation, in.GetGeneration())
	s.absorb(m, in)
	s.holdNamespace(in, m, current)
	return stored, nil
}

// compact shares with the current version the parts that the models compare by
// pointer or by hash, unless they differ from old's. If old is nil, it shares none.
func (k modelOf[T, M, D]) compact(s *Server, in Object, original []byte, current api.Object, old Object) (api.Object, error) {
	if k.blank != nil {
		stored := k.blank()
		k.absorb(s, stored, in.(T), api.As[M](current))
		return stored, nil
	}
	if old != nil && k.sameSpec(in.(T), old.(T)) {
		stored := current.Clone()
		k.absorb(s, stored.(M), in.(T), api.As[M](current))
		return stored, nil
	}
	declared, err := spec.FromManifest(original)
	if err != nil {
		return nil, err
	}
	stored := s.store.Build(declared)
	if k.template != nil {
		template, served := k.template.stored(stored.(M)), k.template.served(in.(T))
		switch {
		case old != nil && sameOnWire(served, k.template.served(old.(T))):
			*template = *k.template.stored(current.(M))
		case s.real != nil:
			*template = recoverTemplate(*template, served.Annotations)
		}
	}
	k.absorb(s, stored.(M), in.(T), api.As[M](current))
	return stored, nil
}
