package rest

import (
	"net/http"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"example.com/simrun/model/internal/api"
	"example.com/simrun/scenarios/spec"
)

func (s *Server) delete(by api.Author, r *Request, current api.Object) (Response, error) {
	last, gone, err := s.remove(by, r, current)
	if err != nil {
		return Response{}, err
	}
	response := preview(http.StatusOK, r, last)
	response.Object = current
	status := metav1.Status{TypeMeta: metaType("Status"), Status: metav1.StatusSuccess}
	switch {
	case r.Subresource == Eviction:
		status.Code = http.StatusCreated
		response.Code, response.Body = http.StatusCreated, encode(status)
	case gone && !r.resource.returnsDeleted:
		status.Details = &metav1.StatusDetails{Name: r.Ref.Name, Group: r.resource.gvk.Group, Kind: r.resource.plural, UID: last.GetUID()}
		response.Body = encode(status)
	}
	return response, nil
}

// deleteCollection answers with the objects as they were before.
func (s *Server) deleteCollection(by api.Author, r *Request) (Response, error) {
	list := s.Topic(r).List()
	for _, object := range s.selected(r, list) {
		if _, _, err := s.remove(by, r, object); err != nil {
			return Response{}, err
		}
	}
	return s.List(r, list), nil
}

// remove deletes one object. It returns the last version, and whether it is gone.
func (s *Server) remove(by api.Author, r *Request, current api.Object) (last *document, gone bool, err error) {
	m := current.Metadata()
	if err := r.checkPreconditions(m); err != nil {
		return nil, false, err
	}
	options := api.DeleteOptions{Cascade: r.cascade(m)}
	if seconds := r.deletion.GracePeriodSeconds; seconds != nil {
		options.Grace = new(time.Duration(*seconds) * time.Second)
		if *seconds < 0 {
			*options.Grace = time.Second
		}
	}
	held := withCascade(current, options.Cascade)
	if r.DryRun {
		marked, gone := s.store.PreviewDelete(held, options)
		return s.document(r.resource, marked), gone, nil
	}
	// The store adds the collector's finalizers only as deletion begins, and never
	// takes them away.
	now := held.Metadata()
	if !slices.Equal(m.Finalizers, now.Finalizers) && (m.Deleting() || slices.ContainsFunc(m.Finalizers, func(f api.Finalizer) bool { return !now.Has(f) })) {
		if _, err := s.store.Update(by, held); err != nil {
			return nil, false, err
		}
	}
	if s.store.Get(m.Key) != nil {
		if held, err = s.store.Delete(by, m.Key, options); err != nil {
			return nil, false, err
		}
	}
	last = s.document(r.resource, held)
	if gone = s.store.Get(m.Key) == nil; gone {
		last.SetResourceVersion(versionText(s.store.Version()))
	}
	return last, gone, nil
}

func (r *Request) checkPreconditions(m *api.Meta) error {
	const format = "the %[1]s in the precondition (%[2]s) does not match the %[1]s in record (%[3]s). The object might have been %[4]s"
	switch p := r.deletion.Preconditions; {
	case p == nil:
	case p.UID != nil && *p.UID != UID(m.UID):
		return r.conflict(format, "UID", *p.UID, UID(m.UID), "deleted and then recreated")
	case p.ResourceVersion != nil && *p.ResourceVersion != versionText(m.Version):
		return r.conflict(format, "ResourceVersion", *p.ResourceVersion, versionText(m.Version), "modified")
	}
	return nil
}

// cascade follows the request, then the object's finalizers, then its kind.
func (r *Request) cascade(m *api.Meta) spec.Cascade {
	policy, orphan := r.deletion.PropagationPolicy, r.deletion.OrphanDependents //nolint:staticcheck // Old clients still send it.
	switch {
	case orphan != nil && *orphan, policy != nil && *policy == metav1.DeletePropagationOrphan:
		return spec.Orphan
	case policy != nil && *policy == metav1.DeletePropagationForeground:
		return spec.Foreground
	case orphan != nil, policy != nil:
		return spec.Background
	case m.Has(api.ForegroundFinalizer):
		return spec.Foreground
	case m.Has(api.OrphanFinalizer), r.resource.orphans:
		return spec.Orphan
	}
	return spec.Background
}

// withCascade is a clone that has just the collector's finalizer that cascade
// calls for.
func withCascade(object api.Object, cascade spec.Cascade) api.Object {
	clone := object.Clone()
	set := func(f api.Finalizer, wanted bool) {
		if wanted {
			clone.Metadata().Hold(f)
		} else {
			clone.Metadata().Release(f)
		}
	}
	set(api.OrphanFinalizer, cascade == spec.Orphan)
	set(api.ForegroundFinalizer, cascade == spec.Foreground)
	return clone
}
