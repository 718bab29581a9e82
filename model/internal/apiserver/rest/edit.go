package rest

import (
	"maps"

	corev1 "k8s.io/api/core/v1"

	"example.com/simrun/model/internal/apiserver/api"
)

// directWrites is the store's admission plugin beside real components. A scenario's
// steps, and any model that runs too, change only the stored fields of an object. It
// spells each such write out, so that every version is held in full, and keeps what the
// components had written.
type directWrites struct{ *Server }

// Admit implements [api.Admission].
func (s directWrites) Admit(_ api.Author, was, stored api.Object) error {
	m := stored.Metadata()
	r := s.catalog.version(m.Key.Kind, "")
	if stored == s.writing.stored || r == nil || r.model == nil {
		return nil
	}
	out, fresh, err := s.spellOut(r, stored, was)
	if err != nil {
		return err
	}
	api.Overwrite(stored, fresh)
	r.model.standIn(s.Server, out, stored) // only for what this very write has reported
	m.Original = jsonOf(out)
	return nil
}

// spellOut returns a written object in full, and what a client's write of that would store.
func (s *Server) spellOut(r *resource, stored, was api.Object) (Object, api.Object, error) {
	if was != nil {
		return r.model.edit(s, r, stored, was)
	}
	out := s.composed(r, stored)
	s.applied[stored.Metadata().Key] = jsonOf(out)
	s.stamp(r, out, stored.Metadata())
	out.SetResourceVersion("")
	return s.admit(api.Author{}, r, out.DeepCopyObject().(Object), false) // It shared the stored maps.
}

// composed is an object that has not been stored, as its author would have written it.
func (s *Server) composed(r *resource, built api.Object) Object {
	m := built.Metadata()
	out := r.restore(m.Original)
	r.model.compose(s, out, built)
	out.SetName(m.Key.Name)
	out.SetNamespace(m.Key.Namespace)
	if m.Original == nil {
		out.SetLabels(maps.Clone(m.Labels))
	}
	r.strategy().Default(out)
	return out
}

func (k modelOf[T, M, D]) edit(s *Server, r *resource, stored, was api.Object) (out Object, fresh api.Object, err error) {
	key, old := stored.Metadata().Key, s.render(r, was).object
	out, unchanged := s.copyOf(r, was), old
	var template *corev1.PodTemplateSpec
	if k.template != nil {
		before, after := *k.template.stored(was.(M)), *k.template.stored(stored.(M))
		template = k.template.served(out.(T))
		s.overlayTemplate(template, before.Template, after.Template)
		if before.Hash != after.Hash {
			unchanged = nil // A new Config leaves a pod's spec as it was.
		}
	}
	if k.overlay != nil {
		k.overlay(s, out.(T), stored.(M), template)
	}
	s.stamp(r, out, stored.Metadata())
	out = out.DeepCopyObject().(Object) // It shared the stored maps.
	if k.keepsOnEdit != nil {
		k.keepsOnEdit(out.(T), old.(T))
	}
	r.strategy().Default(out)
	if k.refusesEdits {
		out, err = r.prepare(key, "", out, old)
	} else {
		r.rules.allocate(key, out, old)
	}
	if err != nil {
		return nil, nil, err
	}
	fresh, err = s.compact(r, key, out, was, unchanged)
	return out, fresh, err
}
