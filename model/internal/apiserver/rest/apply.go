package rest

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"example.com/simrun/model/internal/apiserver/api"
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
	err = r.place(doc)
	if err != nil {
		return Response{}, err
	}
	if current != nil {
		return s.updateTracked(by, r, current, old, doc)
	}
	if err := r.checkUID(doc, nil); err != nil {
		return Response{}, err
	}
	doc.SetResourceVersion("")
	return s.create(by, r, r.resource.typed(doc))
}

// merge combines an object with what the request's manager wants of it.
func (s *Server) merge(r *Request, old *document) (*document, error) {
	intent := &document{}
	err := decodeJSON(r.body, &intent.Object)
	if err != nil {
		return nil, badRequest(fmt.Errorf("error decoding YAML: %w", err))
	}
	managers, err := r.resource.managers()
	if err != nil {
		return nil, err
	}
	merged, err := managers[r.Subresource].Apply(old.DeepCopy(), intent, r.manager, r.force)
	if err != nil {
		return nil, inOrder(err)
	}
	decoded, err := r.resource.decode(encode(merged), false)
	if err != nil {
		return nil, err
	}
	doc := documentOf(decoded)
	restamp(doc, old, s.now())
	return doc, nil
}

// inOrder sorts the parts of an apply's error, which the library lists in map order.
func inOrder(err error) error {
	var status *apierrors.StatusError
	if !errors.As(err, &status) {
		lines := strings.Split(err.Error(), "\n")
		slices.Sort(lines[1:])
		return errors.New(strings.Join(lines, "\n"))
	}
	details := status.ErrStatus.Details
	if details == nil || len(details.Causes) < 2 {
		return err
	}
	describe := func(c metav1.StatusCause) string { return c.Message + ": " + c.Field }
	slices.SortFunc(details.Causes, func(a, b metav1.StatusCause) int { return strings.Compare(describe(a), describe(b)) })
	status.ErrStatus.Message = fmt.Sprintf("Apply failed with %d conflicts:", len(details.Causes))
	for _, cause := range details.Causes {
		status.ErrStatus.Message += "\n- " + describe(cause)
	}
	return status
}
