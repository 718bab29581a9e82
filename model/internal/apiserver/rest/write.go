package rest

import (
	"errors"
	"fmt"
	"net/http"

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
	doc, err := r.resource.decode(r.body)
	if err != nil {
		return Response{}, err
	}
	if err := r.place(doc); err != nil {
		return Response{}, err
	}
	return s.createNoted(by, r, doc)
}

// createNoted is a create by any means but apply.
func (s *Server) createNoted(by api.Author, r *Request, doc *document) (Response, error) {
	meant := encode(doc.Object)
	doc.SetManagedFields(nil)
	response, err := s.create(by, r, doc)
	if response.Object != nil {
		s.note(response.Object.Metadata().Key, r, nil, meant)
	}
	return response, err
}

func (s *Server) put(by api.Author, r *Request, current api.Object) (Response, error) {
	doc, err := r.resource.decode(r.body)
	if err != nil {
		return Response{}, err
	}
	if err := r.place(doc); err != nil {
		return Response{}, err
	}
	if current == nil && (!r.resource.upserts || r.Subresource != "") {
		return Response{}, r.notFound()
	}
	if err := r.checkUID(doc, current); err != nil {
		return Response{}, err
	}
	if current == nil {
		doc.SetResourceVersion("")
		return s.createNoted(by, r, doc)
	}
	return s.revise(by, r, current, s.document(r.resource, current), doc)
}

// checkUID treats a UID in the body as a precondition.
func (r *Request) checkUID(doc *document, current api.Object) error {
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
func (r *Request) place(doc *document) error {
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
func (s *Server) create(by api.Author, r *Request, doc *document) (Response, error) {
	object, err := s.admit(r.resource, doc)
	switch {
	case err != nil:
		return Response{}, err
	case doc.GetResourceVersion() != "" && !r.DryRun:
		return Response{}, errors.New("resourceVersion should not be set on objects to be created")
	case s.store.Get(object.Metadata().Key) != nil:
		return Response{}, r.alreadyExists(s.store.Get(object.Metadata().Key).Metadata())
	case r.DryRun:
		doc.SetUID(UID(0))
		doc.SetCreationTimestamp(s.now())
		return preview(http.StatusCreated, r, doc), nil
	}
	if object, err = s.store.Create(by, object); err != nil {
		return Response{}, err
	}
	return s.reply(http.StatusCreated, r, object), nil
}

// admit names, completes and validates a new object. It stands for
// rest.BeforeCreate.
func (s *Server) admit(r *resource, doc *document) (api.Object, error) {
	ref := spec.Ref{Kind: r.kind(), Namespace: doc.GetNamespace(), Name: doc.GetName()}
	if prefix := doc.GetGenerateName(); ref.Name == "" && prefix != "" {
		ref.Name = prefix[:min(len(prefix), maxPrefix)]
		ref = s.store.GenerateKey(ref).Ref
		doc.SetName(ref.Name)
	}
	doc.SetUID("")
	doc.SetCreationTimestamp(metav1.Time{})
	doc.SetDeletionTimestamp(nil)
	doc.SetDeletionGracePeriodSeconds(nil)
	if r.generations {
		doc.SetGeneration(1)
	}
	if r.hasStatus && ref.Kind != spec.KindNode {
		copyField(doc, r.blank(), "status")
	}
	key := s.store.Key(ref)
	if err := r.complete(key, doc, nil); err != nil {
		return nil, err
	}
	return s.compact(r, key, doc, nil, nil)
}

// update stands for the generic registry's Store.Update. old is current's
// document.
func (s *Server) update(by api.Author, r *Request, current api.Object, old, doc *document) (Response, error) {
	switch version := doc.GetResourceVersion(); {
	case version == "" && r.resource.conditional:
		return Response{}, invalid(schema.GroupKind{Group: r.resource.gvk.Group, Kind: r.resource.plural}, r.Ref.Name, field.ErrorList{
			field.Invalid(field.NewPath("metadata", "resourceVersion"), 0, "must be specified for an update"),
		})
	case version != "" && version != old.GetResourceVersion():
		return Response{}, r.conflict("the object has been modified; please apply your changes to the latest version and try again")
	}
	doc = r.confine(doc, old)
	keepSystemFields(doc, old)
	key := current.Metadata().Key
	if err := r.resource.complete(key, doc, old); err != nil {
		return Response{}, err
	}
	if sameBut(doc, old) {
		return s.reply(http.StatusOK, r, current), nil
	}
	if r.Subresource != Status && r.resource.raisesGeneration(doc, old) {
		doc.SetGeneration(old.GetGeneration() + 1)
	}
	object, err := s.compact(r.resource, key, doc, current, old)
	if err != nil {
		return Response{}, err
	}
	if r.DryRun {
		return preview(http.StatusOK, r, doc), nil
	}
	if object, err = s.store.Update(by, object); err != nil {
		return Response{}, err
	}
	if s.store.Get(key) == nil {
		response := preview(http.StatusOK, r, doc)
		response.Object = object
		return response, nil
	}
	return s.reply(http.StatusOK, r, object), nil
}

// confine undoes what an update may not change: the status through the main
// resource, and the rest through the status subresource. Most built-in kinds let
// the latter change metadata.
func (r *Request) confine(doc, old *document) *document {
	if r.Subresource != Status {
		if r.resource.hasStatus {
			copyField(doc, old, "status")
		}
		return doc
	}
	confined := old.DeepCopy()
	copyField(confined, doc, "status")
	if r.resource.goType == nil {
		confined.SetManagedFields(doc.GetManagedFields())
		return confined
	}
	copyField(confined, doc, "metadata")
	switch r.Ref.Kind {
	case spec.KindDeployment:
		confined.SetLabels(old.GetLabels())
	case spec.KindPod:
		confined.SetOwnerReferences(old.GetOwnerReferences())
	}
	return confined
}

// keepSystemFields stands for the first half of rest.BeforeUpdate.
func keepSystemFields(doc, old *document) {
	doc.SetResourceVersion(old.GetResourceVersion())
	doc.SetGeneration(old.GetGeneration())
	doc.SetCreationTimestamp(old.GetCreationTimestamp())
	if doc.GetUID() == "" {
		doc.SetUID(old.GetUID())
	}
	if at := old.GetDeletionTimestamp(); at != nil {
		doc.SetDeletionTimestamp(at)
	}
	if doc.GetDeletionGracePeriodSeconds() == nil {
		doc.SetDeletionGracePeriodSeconds(old.GetDeletionGracePeriodSeconds())
	}
}

func (r *resource) raisesGeneration(doc, old *document) bool {
	if r.kind() == spec.KindDeployment && !same(doc, old, "metadata.annotations") {
		return true // They are copied to the ReplicaSets.
	}
	return r.generations && !sameBut(doc, old, "metadata")
}
