package rest

import (
	"net/http"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

func (s *Server) delete(by api.Author, r *Request, current api.Object) (Response, error) {
	last, gone, err := s.remove(by, r, current)
	if err != nil {
		return Response{}, err
	}
	response := preview(http.StatusOK, r, last)
	response.Object = current
	if gone && !r.resource.returnsDeleted {
		details := &metav1.StatusDetails{Name: r.Ref.Name, Group: r.resource.gvk.Group, Kind: r.resource.plural, UID: last.GetUID()}
		response.Body, response.mediaType = encode(metav1.Status{TypeMeta: metaType("Status"), Status: metav1.StatusSuccess, Details: details}), ""
	}
	return response, nil
}

// deleteCollection answers with the objects as they were before.
func (s *Server) deleteCollection(by api.Author, r *Request) (Response, error) {
	list := s.Topic(r).List()
	for _, object := range s.selected(r, list) {
		_, _, err := s.remove(by, r, object)
		if err != nil {
			return Response{}, err
		}
	}
	return s.List(r, list), nil
}

// remove deletes one object. It returns the last version, and whether it is gone.
func (s *Server) remove(by api.Author, r *Request, current api.Object) (last Object, gone bool, err error) {
	m := current.Metadata()
	if err := r.checkPreconditions(m); err != nil {
		return nil, false, err
	}
	err = s.vetDeletion(by, r.resource, current, r.DryRun)
	if err != nil {
		return nil, false, err
	}
	plan := s.store.PlanRemoval(current, r.deleteOptions(m))
	if p := r.deletion.Preconditions; p != nil && p.ResourceVersion != nil && plan.Gone && plan.Last == current && len(m.Finalizers) > 0 {
		// The real server loses the precondition's value when it drops the collector's finalizer.
		return nil, false, r.conflict("Precondition failed: ResourceVersion in precondition: , ResourceVersion in object meta: %d", m.Version)
	}
	if !r.DryRun {
		s.store.Remove(by, plan)
	}
	last = s.copyOf(r.resource, plan.Last)
	if plan.Gone && !r.DryRun {
		last.SetResourceVersion(versionText(s.store.Version()))
	}
	return last, plan.Gone, nil
}

// deleteOptions leaves out the preconditions.
func (r *Request) deleteOptions(m *api.Meta) api.DeleteOptions {
	options := api.DeleteOptions{Cascade: r.cascade(m)}
	if seconds := r.deletion.GracePeriodSeconds; seconds != nil {
		options.Grace = new(time.Duration(*seconds) * time.Second)
		if *seconds < 0 {
			*options.Grace = time.Second
		}
	}
	return options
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
