package rest

import (
	"fmt"

	"example.com/simrun/model/internal/api"
)

// apply is server-side apply.
func (s *Server) apply(by api.Author, r *Request, current api.Object) (Response, error) {
	if current == nil && r.Subresource != "" {
		return Response{}, r.notFound()
	}
	old := r.resource.blank()
	if current != nil {
		old = s.document(r.resource, current)
		s.recall(current.Metadata().Key, old)
	}
	doc, err := s.merge(r, old)
	if err != nil {
		return Response{}, err
	}
	if err := r.place(doc); err != nil {
		return Response{}, err
	}
	if current != nil {
		return s.updateTracked(by, r, current, old, doc)
	}
	if err := r.checkUID(doc, nil); err != nil {
		return Response{}, err
	}
	doc.SetResourceVersion("")
	return s.create(by, r, doc)
}

// merge combines an object with what the request's manager wants of it.
func (s *Server) merge(r *Request, old *document) (*document, error) {
	intent := &document{}
	if err := decodeJSON(r.body, &intent.Object); err != nil {
		return nil, badRequest(fmt.Errorf("error decoding YAML: %w", err))
	}
	managers, err := r.resource.managers()
	if err != nil {
		return nil, err
	}
	merged, err := managers[r.Subresource].Apply(old.DeepCopy(), intent, r.manager, r.force)
	if err != nil {
		return nil, err
	}
	doc, err := r.resource.decode(encode(merged))
	if err != nil {
		return nil, err
	}
	restamp(doc, old, s.now())
	return doc, nil
}
