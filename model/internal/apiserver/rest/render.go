package rest

import (
	corev1 "k8s.io/api/core/v1"

	"example.com/simrun/model/internal/apiserver/api"
)

// remembered is how many renderings are kept at the least.
const remembered = 2048

// rendering is one version of an object as clients see it. It never changes, but
// for the forms that are made when they are first asked for.
type rendering struct {
	object         Object
	json, protobuf []byte
}

// renderingKey identifies one version of an object in one API version.
type renderingKey struct {
	object   api.Object
	resource *resource
}

// renderings keeps those that were last used. Any other can be made again.
type renderings struct{ recent, earlier map[renderingKey]*rendering }

func (c *renderings) keep(key renderingKey, v *rendering) {
	if c.recent == nil || len(c.recent) >= remembered {
		c.recent, c.earlier = map[renderingKey]*rendering{}, c.recent
	}
	c.recent[key] = v
}

// JSON is a stored version of an object, as a get would give it: in the API version of the
// scenario's manifest, or else the preferred one. It is shared, so it must not be
// changed. A kind that is not served gives its Original.
func (s *Server) JSON(object api.Object) []byte {
	r := s.usersVersion(object.Metadata().Key)
	if r == nil {
		return object.Metadata().Original
	}
	return s.render(r, object).asJSON()
}

// Typed is [Server.JSON] as its Go type, such as *corev1.Pod. It is shared too. It is
// nil for a kind that is not served.
func (s *Server) Typed(object api.Object) Object {
	r := s.catalog.version(object.Metadata().Key.Kind, "")
	if r == nil {
		return nil
	}
	return s.render(r, object).object
}

func (s *Server) render(r *resource, object api.Object) *rendering {
	key := renderingKey{object, r}
	if v := s.rendered.recent[key]; v != nil {
		return v
	}
	v := s.rendered.earlier[key]
	switch {
	case v != nil:
	case s.justWritten(r, object):
		v = s.finish(r, s.writing.object, object)
	default:
		v = s.finish(r, r.restore(s.readIn(r, object)), object)
	}
	s.rendered.keep(key, v)
	return v
}

// finish overlays what the store knows of an object on out, its decoded Original.
func (s *Server) finish(r *resource, out Object, object api.Object) *rendering {
	m := object.Metadata()
	switch {
	case r.model == nil:
	case s.real == nil:
		r.model.compose(s, out, object)
		r.model.standIn(s, out, object)
	case out.GetUID() == UID(m.UID): // It was written in full, so it is served as it is.
		r.model.followStore(out, object)
	default: // It was seeded.
		r.model.compose(s, out, object)
		r.rules.prepare(out, nil)
		r.strategy().Default(out)
		out.SetCreationTimestamp(s.real.began)
	}
	s.stamp(r, out, m)
	s.reportNamespace(out)
	return &rendering{object: out}
}

func (k modelOf[T, M, D]) compose(s *Server, out Object, stored api.Object) {
	if k.blank != nil {
		return
	}
	var template *corev1.PodTemplateSpec
	if k.template != nil {
		template = s.template(*k.template.stored(stored.(M)))
	}
	k.overlay(s, out.(T), stored.(M), template)
}

func (k modelOf[T, M, D]) standIn(s *Server, out Object, stored api.Object) {
	k.report(s, out.(T), stored.(M))
}

func (k modelOf[T, M, D]) followStore(out Object, stored api.Object) {
	if k.follow != nil {
		k.follow(out.(T), stored.(M))
	}
}

// copyOf is a stored object, for the caller to change.
func (s *Server) copyOf(r *resource, object api.Object) Object {
	return s.render(r, object).object.DeepCopyObject().(Object)
}

// document is copyOf as a document.
func (s *Server) document(r *resource, object api.Object) *document {
	return documentOf(s.render(r, object).object)
}
