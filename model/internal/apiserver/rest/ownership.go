package rest

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"example.com/simrun/model/internal/apiserver/api"
)

// journal puts off working out who owns an object's fields, which costs more than
// the rest of a write, and matters only to server-side apply. An object has a
// journal or managedFields, never both.
type journal struct {
	// owners accounts for the writes before the pending ones.
	owners  []metav1.ManagedFieldsEntry
	pending []write
}

// write is a create or an update, as its client meant it.
type write struct {
	request *Request
	at      metav1.Time
	// before is nil for a create.
	before api.Object
	after  []byte
}

// meant is an object as a journal holds it. It is nil if none are kept.
func (s *Server) meant(object Object) []byte {
	if s.journals == nil {
		return nil
	}
	return jsonOf(object)
}

func (s *Server) note(key *api.Key, r *Request, before api.Object, after []byte) {
	if s.journals == nil {
		return
	}
	j := s.journals[key]
	j.pending = append(j.pending, write{r, s.now(), before, after})
	s.journals[key] = j
}

// forgetRemoved keeps an object's past from its namesakes.
func (s *Server) forgetRemoved(_ api.Author, change *api.Change) {
	if change.New == nil {
		delete(s.journals, change.Old.Metadata().Key)
		delete(s.applied, change.Old.Metadata().Key)
	}
}

// recall gives the current version's document the managedFields that it would
// have on a real server.
func (s *Server) recall(key *api.Key, doc *document) {
	j, ok := s.journals[key]
	if !ok {
		return
	}
	for _, w := range j.pending {
		old := w.request.origin()
		if w.before != nil {
			old = s.document(w.request.resource, w.before)
			old.SetManagedFields(j.owners)
		}
		after := parse(w.after)
		w.request.track(old, after, w.at)
		j.owners = after.GetManagedFields()
	}
	s.journals[key] = journal{owners: j.owners}
	doc.SetManagedFields(j.owners)
}

// origin is what a create is taken to change. Given an object with no UID or no
// entry, the library would draw a random number or track nothing.
func (r *Request) origin() *document {
	doc := r.resource.blank()
	doc.SetUID(UID(0))
	doc.SetManagedFields([]metav1.ManagedFieldsEntry{{
		Manager: r.manager, Operation: metav1.ManagedFieldsOperationUpdate, APIVersion: r.resource.apiVersion(), FieldsType: "FieldsV1",
	}})
	return doc
}

// revise is an update by any means but apply.
func (s *Server) revise(by api.Author, r *Request, current api.Object, object Object) (Response, error) {
	key, served := current.Metadata().Key, s.render(r.resource, current).object
	var old, doc *document
	if len(served.GetManagedFields()) > 0 {
		old, doc = documentOf(served), documentOf(object)
	} else {
		meant := s.meant(object)
		idle := meant == nil || r.Subresource != Scale && r.reachesNoChange(object, served)
		object.SetManagedFields(nil)
		response, err := s.update(by, r, current, served, object)
		if err != nil || idle {
			return response, err
		}
		if response.Object != current {
			if s.store.Get(key) != nil && !r.DryRun {
				s.note(key, r, current, meant)
			}
			return response, nil
		}
		// The server undid the whole change, but it may still move a field to another
		// owner, and that makes a new version.
		old, doc = documentOf(served), parse(meant)
		s.recall(key, old)
	}
	r.track(old, doc, s.now())
	return s.updateTracked(by, r, current, old, doc)
}

// reachesNoChange reports whether a write differs from an object in nothing that it could
// change or come to own. A typed client's status write often spells the spec otherwise.
func (r *Request) reachesNoChange(object, served Object) bool {
	if doc, custom := object.(*document); custom && r.Subresource == Status {
		return sameBut(doc, served.(*document), "spec")
	}
	return alike(object, served)
}

// updateTracked is an update of documents that have their managedFields.
func (s *Server) updateTracked(by api.Author, r *Request, current api.Object, old, doc *document) (Response, error) {
	response, err := s.update(by, r, current, r.resource.typed(old), r.resource.typed(doc))
	if key := current.Metadata().Key; s.store.Get(key) != current {
		delete(s.journals, key)
	}
	return response, err
}

// track gives the request's manager the fields in which doc differs from old.
func (r *Request) track(old, doc *document, at metav1.Time) {
	managers, err := r.resource.managers()
	switch {
	case err != nil:
		// Apply fails with the same error, so nothing will read the owners.
	case r.Subresource == Scale:
		doc.SetManagedFields(r.trackScale(managers[Scale], old, doc))
	default:
		doc.SetManagedFields(r.owners(managers[r.Subresource], old, doc))
	}
	restamp(doc, old, at)
}

// owners is the managedFields after an update. Like Kubernetes 1.34, it forgets
// them all if doc does not fit its schema.
func (r *Request) owners(manager *managedfields.FieldManager, old, doc *document) []metav1.ManagedFieldsEntry {
	updated, err := manager.Update(old, doc, r.manager)
	if err != nil {
		return nil
	}
	return updated.(*document).GetManagedFields()
}

func (r *Request) trackScale(manager *managedfields.FieldManager, old, doc *document) []metav1.ManagedFieldsEntry {
	var replicas fieldpath.Path
	for name := range strings.SplitSeq(r.resource.scale.wanted, ".") {
		replicas = append(replicas, fieldpath.PathElement{FieldName: &name})
	}
	entries, paths := old.GetManagedFields(), managedfields.ResourcePathMappings{r.resource.apiVersion(): replicas}
	for _, entry := range entries {
		paths[entry.APIVersion] = replicas
	}
	handler := managedfields.NewScaleHandler(entries, r.resource.gvk.GroupVersion(), paths)
	owners, err := handler.ToSubresource()
	if err != nil {
		return entries
	}
	before := documentOf(r.resource.scaleOf(old))
	before.SetManagedFields(owners)
	owners, err = handler.ToParent(r.owners(manager, before, documentOf(r.resource.scaleOf(doc))))
	if err != nil {
		return entries
	}
	return owners
}

// restamp replaces the library's wall-clock times: an entry bears the simulated
// time at which its set of fields last changed.
func restamp(doc, old *document, now metav1.Time) {
	entries, before := doc.GetManagedFields(), old.GetManagedFields()
	if len(entries) == 0 {
		doc.SetManagedFields(nil)
		return
	}
	for i := range entries {
		entry := &entries[i]
		if !slices.ContainsFunc(before, func(was metav1.ManagedFieldsEntry) bool {
			entry.Time = was.Time
			return reflect.DeepEqual(*entry, was)
		}) {
			entry.Time = &now
		}
	}
	slices.SortFunc(entries, func(a, b metav1.ManagedFieldsEntry) int {
		return cmp.Or(cmp.Compare(a.Operation, b.Operation), cmp.Compare(a.Manager, b.Manager),
			cmp.Compare(a.APIVersion, b.APIVersion), cmp.Compare(a.Subresource, b.Subresource))
	})
	doc.SetManagedFields(entries)
}
