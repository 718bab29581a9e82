package rest

import (
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/jsonmergepatch"
	"k8s.io/apimachinery/pkg/util/strategicpatch"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

// userManager is the field manager of a scenario's own writes.
const userManager = "kubectl"

// Build is [api.Store.Build] for a scenario with operators: it gives the object to
// seed or create. An object from a manifest gets that manifest's metadata. One
// with no model also gets its namespace and defaults, loses its status, and is
// validated. Beside real components, that goes for every object.
//
// A manifest cannot know UIDs, so an owner reference means whichever object has
// that name now. If there is none, the reference is dropped.
func (s *Server) Build(declared spec.Object) (api.Object, error) {
	if s.manifestOf(declared) == nil && s.real == nil {
		return s.store.Build(declared), nil
	}
	r, doc, err := s.declared(declared)
	if err != nil {
		return nil, err
	}
	var object api.Object
	if isOther(declared) || s.real != nil || s.hooked(r) {
		object, err = s.admitManifest(r, doc)
	} else {
		object = s.store.Build(declared)
		object.Metadata().Original = encode(doc.Object)
		s.absorb(object.Metadata(), doc)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", declared.Ref(), err)
	}
	if key := object.Metadata().Key; s.store.Get(key) == nil {
		s.applied[key] = encode(doc.Object)
		delete(s.journals, key)
		s.note(key, &Request{resource: r, manager: userManager}, nil, s.applied[key])
	}
	return object, nil
}

func (s *Server) admitManifest(r *resource, manifest *document) (api.Object, error) {
	object, err := r.decode(encode(manifest.Object), false)
	if err != nil {
		return nil, err
	}
	_, stored, err := s.admit(api.Author{}, r, object, false)
	return stored, err
}

// Apply creates or updates an object from its manifest, as kubectl apply does: it
// removes the fields that the last manifest had and this one lacks, and keeps
// those that others have set.
func (s *Server) Apply(by api.Author, declared spec.Object) error {
	key := s.store.Key(s.catalog.Scope(declared.Ref()))
	current := s.store.Get(key)
	if current == nil {
		object, err := s.Build(declared)
		if err != nil {
			return err
		}
		return s.commit(s.store.Create, by, nil, object, nil)
	}
	r, doc, err := s.declared(declared)
	if err != nil {
		return err
	}
	wanted := encode(doc.Object)
	patchType, patch, err := r.threeWay(s.applied[key], wanted, s.render(r, current).asJSON())
	if err == nil {
		err = s.patchAsUser(by, r, key.Ref, patchType, patch)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", key.Path, err)
	}
	s.applied[key] = wanted
	return nil
}

func (r *resource) threeWay(last, wanted, current []byte) (types.PatchType, []byte, error) {
	if r.goType == nil {
		patch, err := jsonmergepatch.CreateThreeWayJSONMergePatch(last, wanted, current)
		return types.MergePatchType, patch, err
	}
	tags, err := strategicpatch.NewPatchMetaFromStruct(r.newTyped())
	if err != nil {
		return "", nil, err
	}
	patch, err := strategicpatch.CreateThreeWayMergePatch(last, wanted, current, tags, true)
	return types.StrategicMergePatchType, patch, err
}

// Patch applies a JSON merge patch, such as a [spec.SetFields], as a user would.
// Its status, if it has one, goes to the status subresource: that lets a scenario
// stand in for a controller that has no model.
func (s *Server) Patch(by api.Author, ref spec.Ref, patch []byte) error {
	if s.catalog.version(ref.Kind, "") == nil {
		return unknownKind(ref)
	}
	ref = s.catalog.Scope(ref)
	r := s.usersVersion(s.store.Key(ref))
	err := s.patchAsUser(by, r, ref, types.MergePatchType, patch)
	if err != nil {
		return fmt.Errorf("%s: %w", ref, err)
	}
	status, ok := parse(patch).Object["status"]
	if !ok || !r.hasStatus {
		return nil
	}
	request := userPatch(r, ref, types.MergePatchType, encode(map[string]any{"status": status}))
	request.Subresource = Status
	err = s.Serve(by, request).Err
	if err != nil {
		return fmt.Errorf("%s: %w", ref, err)
	}
	return nil
}

func (s *Server) patchAsUser(by api.Author, r *resource, ref spec.Ref, patchType types.PatchType, patch []byte) error {
	return s.Serve(by, userPatch(r, ref, patchType, patch)).Err
}

func userPatch(r *resource, ref spec.Ref, patchType types.PatchType, patch []byte) *Request {
	return &Request{Verb: spec.RequestPatch, Ref: ref, resource: r, patchType: patchType, body: patch, manager: userManager}
}

// declared reads an object's manifest, without what a dump has and an author
// would not have written.
func (s *Server) declared(object spec.Object) (*resource, *document, error) {
	ref, doc := s.catalog.Scope(object.Ref()), &document{}
	manifest := s.manifestOf(object)
	if s.real != nil && !isOther(object) {
		// That brings an old API version up to date, and a Deployment to a past revision.
		manifest = jsonOf(s.composed(s.catalog.version(ref.Kind, ""), s.store.Build(object)))
	}
	err := decodeJSON(manifest, &doc.Object)
	if err != nil {
		return nil, nil, fmt.Errorf("%s has no usable manifest: %w", ref, err)
	}
	r := s.catalog.version(ref.Kind, doc.GetAPIVersion())
	if r == nil {
		return nil, nil, unknownKind(ref)
	}
	if r.goType != nil {
		doc.SetGroupVersionKind(r.gvk)
	}
	for _, name := range []string{"uid", "resourceVersion", "generation", "creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds", "managedFields"} {
		unstructured.RemoveNestedField(doc.Object, "metadata", name)
	}
	if r.hasStatus && !r.bornWithStatus {
		delete(doc.Object, "status")
	}
	doc.SetName(ref.Name)
	doc.SetNamespace(ref.Namespace)
	var owners []metav1.OwnerReference
	for _, owner := range doc.GetOwnerReferences() {
		if live := s.store.Get(s.ownerKey(ref.Namespace, owner)); live != nil {
			owner.UID = UID(live.Metadata().UID)
			owners = append(owners, owner)
		}
	}
	doc.SetOwnerReferences(owners)
	return r, doc, nil
}

func unknownKind(ref spec.Ref) error {
	return fmt.Errorf("%s: no CRD or scheme of any operator defines the kind %s", ref, ref.Kind)
}

func isOther(declared spec.Object) bool {
	_, other := declared.(spec.Other)
	return other
}

func (s *Server) manifestOf(declared spec.Object) spec.Manifest {
	if other, ok := declared.(spec.Other); ok {
		return other.Manifest
	}
	return s.catalog.version(declared.Ref().Kind, "").model.manifestOf(declared)
}
