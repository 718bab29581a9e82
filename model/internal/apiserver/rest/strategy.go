package rest

import (
	"cmp"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"example.com/simrun/model/internal/apiserver/api"
)

// Strategy decides what becomes of a write to one kind. It stands for the kind's
// defaults, the admission plugins, and rest.BeforeCreate and rest.BeforeUpdate.
type Strategy interface {
	// Default fills in an object of a built-in kind that has just been decoded.
	Default(Object)
	// Prepare returns the object to store, with its generation, or an API error.
	Prepare(Write) (Object, error)
}

// Write is a create or an update that has passed its preconditions.
type Write struct {
	Resource    schema.GroupVersionResource
	Subresource Subresource
	// Object is the strategy's to change. A new one has its name, UID and creation time.
	Object Object
	// Old is nil for a create. It is shared, so it must not be changed.
	Old Object
}

// prepare puts a write through its kind's allocations and strategy.
func (r *resource) prepare(key *api.Key, sub Subresource, object, old Object) (Object, error) {
	if r.goType != nil {
		r.rules.allocate(key, object, old)
	}
	prepared, err := r.strategy().Prepare(Write{Resource: r.gvk.GroupVersion().WithResource(r.plural), Subresource: sub, Object: object, Old: old})
	if err != nil {
		return nil, err
	}
	prepared.GetObjectKind().SetGroupVersionKind(r.gvk)
	return prepared, nil
}

func (r *resource) strategy() Strategy {
	if r.upstream != nil {
		return r.upstream
	}
	return ownStrategy{r}
}

// ownStrategy follows a kind's traits. It serves custom resources, and programs
// that cannot import k8s.io/kubernetes.
type ownStrategy struct{ *resource }

func (r ownStrategy) Default(object Object) { r.rules.setDefaults(object) }

func (r ownStrategy) Prepare(w Write) (Object, error) {
	doc := documentOf(w.Object)
	if w.Old == nil {
		if r.generations {
			doc.SetGeneration(1)
		}
		if r.hasStatus && !r.bornWithStatus {
			copyField(doc, r.blank(), "status")
		}
		err := r.complete("", doc, nil)
		return r.typed(doc), err
	}
	old := documentOf(w.Old)
	doc = r.confine(w.Subresource, doc, old)
	keepSystemFields(doc, old)
	err := r.complete(w.Subresource, doc, old)
	if w.Subresource != Status && r.raisesGeneration(doc, old) {
		doc.SetGeneration(old.GetGeneration() + 1)
	}
	return r.typed(doc), err
}

// confine undoes what an update may not change: the status through the main
// resource, and the rest through the status subresource. Most built-in kinds let
// the latter change metadata.
func (r *resource) confine(sub Subresource, doc, old *document) *document {
	if sub != Status {
		if r.hasStatus {
			copyField(doc, old, "status")
		}
		return doc
	}
	confined := old.DeepCopy()
	copyField(confined, doc, "status")
	if r.goType == nil {
		confined.SetManagedFields(doc.GetManagedFields())
		return confined
	}
	copyField(confined, doc, "metadata")
	for _, name := range r.keptByStatus {
		copyField(metadataOf(confined), metadataOf(old), name)
	}
	return confined
}

// metadataOf shares its fields with doc, which has metadata.
func metadataOf(doc *document) *document {
	return &document{Object: doc.Object["metadata"].(map[string]any)}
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
	return r.generations && !sameBut(doc, old, "metadata") || r.countsAnnotations && !same(doc, old, "metadata.annotations")
}

// fill sets a field that is unset.
func fill[T comparable](field *T, value T) { *field = cmp.Or(*field, value) }
