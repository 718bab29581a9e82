package rest

import (
	"errors"
	"fmt"
	"net/http"

	admissionv1 "k8s.io/api/admission/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

// maxPrefix is how much of a generateName is used.
const maxPrefix = 58

func (s *Server) post(by api.Author, r *Request) (Response, error) {
	object, err := r.object()
	if err != nil {
		return Response{}, err
	}
	return s.createNoted(by, r, object)
}

// object is the body of a create or an update.
func (r *Request) object() (Object, error) {
	object, err := r.resource.decode(r.body, r.protobufBody)
	if err != nil {
		return nil, err
	}
	return object, r.place(object)
}

// createNoted is a create by any means but apply.
func (s *Server) createNoted(by api.Author, r *Request, object Object) (Response, error) {
	meant := s.meant(object)
	object.SetManagedFields(nil)
	response, err := s.create(by, r, object)
	if response.Object != nil {
		s.note(response.Object.Metadata().Key, r, nil, meant)
	}
	return response, err
}

func (s *Server) put(by api.Author, r *Request, current api.Object) (Response, error) {
	object, err := r.object()
	if err != nil {
		return Response{}, err
	}
	if current == nil && (!r.resource.upserts || r.Subresource != "") {
		return Response{}, r.notFound()
	}
	if err := r.checkUID(object, current); err != nil {
		return Response{}, err
	}
	if current == nil {
		object.SetResourceVersion("")
		return s.createNoted(by, r, object)
	}
	return s.revise(by, r, current, object)
}

// checkUID treats a UID in the body as a precondition.
func (r *Request) checkUID(doc metav1.Object, current api.Object) error {
	have := ""
	if current != nil {
		have = string(UID(current.Metadata().UID))
	}
	if want := string(doc.GetUID()); want != "" && want != have {
		return r.conflict("Precondition failed: UID in precondition: %s, UID in object meta: %s", want, have)
	}
	return nil
}

// place checks that a body names the object that the URL does.
func (r *Request) place(doc metav1.Object) error {
	if r.Verb != spec.RequestCreate && doc.GetName() != r.Ref.Name {
		return apierrors.NewBadRequest(fmt.Sprintf("the name of the object (%s) does not match the name on the URL (%s)", doc.GetName(), r.Ref.Name))
	}
	if given := doc.GetNamespace(); given != "" && given != r.Ref.Namespace && !r.resource.clusterWide {
		return apierrors.NewBadRequest("the namespace of the provided object does not match the namespace sent on the request")
	}
	doc.SetNamespace(r.Ref.Namespace)
	return nil
}

// create stands for the generic registry's Store.Create.
func (s *Server) create(by api.Author, r *Request, object Object) (Response, error) {
	object, stored, err := s.admit(by, r.resource, object, r.DryRun)
	switch {
	case err != nil:
		return Response{}, err
	case object.GetResourceVersion() != "" && !r.DryRun:
		return Response{}, errors.New("resourceVersion should not be set on objects to be created")
	case s.store.Get(stored.Metadata().Key) != nil:
		return Response{}, r.alreadyExists(s.store.Get(stored.Metadata().Key).Metadata())
	case r.DryRun:
		return preview(http.StatusCreated, r, object), nil
	}
	err = s.commit(s.store.Create, by, r.resource, stored, object)
	if err != nil {
		return Response{}, err
	}
	return s.reply(http.StatusCreated, r, stored), nil
}

// admit names, completes and validates a new object. It returns that, and the one to store.
func (s *Server) admit(by api.Author, r *resource, object Object, dryRun bool) (Object, api.Object, error) {
	review := attempt{by: by, resource: r, operation: admissionv1.Create, dryRun: dryRun}
	object, err := s.mutate(review, object)
	if err != nil {
		return nil, nil, err
	}
	ref := spec.Ref{Kind: r.kind(), Namespace: object.GetNamespace(), Name: object.GetName()}
	if prefix := object.GetGenerateName(); ref.Name == "" && prefix != "" {
		ref.Name = prefix[:min(len(prefix), maxPrefix)]
		ref = s.store.GenerateKey(ref).Ref
		object.SetName(ref.Name)
	}
	object.SetUID(UID(s.store.NextUID()))
	if dryRun {
		object.SetUID(UID(0)) // which no object has
	}
	object.SetCreationTimestamp(s.now())
	object.SetDeletionTimestamp(nil)
	object.SetDeletionGracePeriodSeconds(nil)
	key := s.store.Key(ref)
	object, err = r.prepare(key, "", object, nil)
	if err == nil {
		err = s.vet(review, object)
	}
	if err != nil {
		return nil, nil, err
	}
	stored, err := s.compact(r, key, object, nil, nil)
	return object, stored, err
}

// update stands for the generic registry's Store.Update. old is current as it is served.
func (s *Server) update(by api.Author, r *Request, current api.Object, old, object Object) (Response, error) {
	switch version := object.GetResourceVersion(); {
	case version == "" && r.resource.conditional:
		return Response{}, invalid(schema.GroupKind{Group: r.resource.gvk.Group, Kind: r.resource.plural}, r.Ref.Name, field.ErrorList{
			field.Invalid(field.NewPath("metadata", "resourceVersion"), 0, "must be specified for an update"),
		})
	case version != "" && version != old.GetResourceVersion():
		return Response{}, r.conflict("the object has been modified; please apply your changes to the latest version and try again")
	}
	object.SetResourceVersion(old.GetResourceVersion())
	review := attempt{by: by, resource: r.resource, subresource: r.Subresource, operation: admissionv1.Update, old: old, dryRun: r.DryRun}
	object, err := s.mutate(review, object)
	if err == nil {
		object, err = r.resource.prepare(current.Metadata().Key, r.Subresource, object, old)
	}
	if err == nil {
		err = s.vet(review, object)
	}
	if err != nil {
		return Response{}, err
	}
	if alike(object, old) {
		return s.reply(http.StatusOK, r, current), nil
	}
	return s.replace(by, r, current, old, object)
}

// replace stores an update that nothing has refused.
func (s *Server) replace(by api.Author, r *Request, current api.Object, old, object Object) (Response, error) {
	key := current.Metadata().Key
	stored, err := s.compact(r.resource, key, object, current, old)
	if err != nil {
		return Response{}, err
	}
	if r.DryRun {
		return preview(http.StatusOK, r, object), nil
	}
	err = s.commit(s.store.Update, by, r.resource, stored, object)
	if err != nil {
		return Response{}, err
	}
	if s.store.Get(key) == nil {
		response := preview(http.StatusOK, r, object)
		response.Object = stored
		return response, nil
	}
	return s.reply(http.StatusOK, r, stored), nil
}

// commit writes to the store. object is stored's Original, which spares decoding that.
func (s *Server) commit(write func(api.Author, api.Object) (api.Object, error), by api.Author, r *resource, stored api.Object, object Object) error {
	s.writing = ownWrite{stored, r, object}
	_, err := write(by, stored)
	if s.justWritten(r, stored) {
		s.render(r, stored)
	}
	s.writing = ownWrite{}
	return err
}

// ownWrite is an object that the server itself is handing to the store.
type ownWrite struct {
	stored   api.Object
	resource *resource
	// object may be nil.
	object Object
}

// justWritten reports whether an object is the one in s.writing, and has been stored.
// Beside the models, a rendering always starts from the Original.
func (s *Server) justWritten(r *resource, stored api.Object) bool {
	w := &s.writing
	return s.real != nil && w.object != nil && w.stored == stored && w.resource == r && s.store.Get(stored.Metadata().Key) == stored
}
