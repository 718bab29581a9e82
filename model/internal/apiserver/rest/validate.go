package rest

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

var (
	metadataPath = field.NewPath("metadata")
	specPath     = field.NewPath("spec")
)

// complete adds what the server decides to an object that is about to be written,
// and validates it. old is nil for a new object. Of a built-in kind's rules, it
// knows the ones that operators commonly break.
func (r *resource) complete(sub Subresource, doc, old *document) error {
	errs := r.validateMetadata(doc, old)
	if r.goType == nil {
		if r.scale != nil {
			replicas, _ := lookUp(doc, r.scale.wanted).(int64)
			errs = append(errs, validation.ValidateNonnegativeField(replicas, field.NewPath(r.scale.wanted))...)
		}
		return invalid(r.gvk.GroupKind(), doc.GetName(), append(errs, r.schema.validate(sub, doc, old)...))
	}
	typed, before := r.typed(doc), r.typed(old)
	r.rules.prepare(typed, before)
	*doc = *documentOf(typed)
	specChanged := old == nil || !sameBut(doc, old, "metadata", "status")
	errs = append(errs, r.rules.validate(typed, before, specChanged)...)
	if specChanged {
		errs = append(errs, r.validateImmutable(doc, old)...)
	}
	return invalid(r.gvk.GroupKind(), doc.GetName(), errs)
}

func (r *resource) validateMetadata(doc, old *document) (errs field.ErrorList) {
	name := validation.NameIsDNSSubdomain
	switch {
	case old != nil:
		errs, name = validation.ValidateObjectMetaAccessorUpdate(doc, old, metadataPath), pathSegment
	case r.validName != nil:
		name = r.validName
	}
	errs = append(errs, validation.ValidateObjectMetaAccessor(doc, !r.clusterWide, name, metadataPath)...)
	for i, f := range doc.GetFinalizers() {
		standard := []string{metav1.FinalizerOrphanDependents, metav1.FinalizerDeleteDependents, string(corev1.FinalizerKubernetes)}
		if r.goType != nil && !r.anyFinalizer && !strings.Contains(f, "/") && !slices.Contains(standard, f) {
			errs = append(errs, field.Invalid(metadataPath.Child("finalizers").Index(i), f, "name is neither a standard finalizer name nor is it fully qualified"))
		}
	}
	return errs
}

func (r *resource) validateImmutable(doc, old *document) (errs field.ErrorList) {
	if old == nil {
		return nil
	}
	frozen := r.immutable
	if lookUp(old, "immutable") == true {
		frozen = append(slices.Clip(frozen), "immutable", "data", "binaryData")
	}
	for _, path := range frozen {
		if !same(doc, old, path) {
			errs = append(errs, field.Invalid(field.NewPath(path), field.OmitValueType{}, validation.FieldImmutableErrorMsg))
		}
	}
	return errs
}

func each(path *field.Path, value string, problems []string) (errs field.ErrorList) {
	for _, problem := range problems {
		errs = append(errs, field.Invalid(path, value, problem))
	}
	return errs
}
