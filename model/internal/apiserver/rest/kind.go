package rest

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

// modelled has each kind of spec.Kinds, and those that only components make. Each is described in the file named after it.
var modelled = map[schema.GroupKind]traits{
	{Kind: "Pod"}:                       podKind,
	{Kind: "ReplicationController"}:     replicationControllerKind,
	{Kind: "Service"}:                   serviceKind,
	{Kind: "Node"}:                      nodeKind,
	{Group: "apps", Kind: "ReplicaSet"}: replicaSetKind,
	{Group: "apps", Kind: "Deployment"}: deploymentKind,

	{Group: "apps", Kind: "StatefulSet"}:               statefulSetKind,
	{Group: "apps", Kind: "DaemonSet"}:                 daemonSetKind,
	{Group: "batch", Kind: "Job"}:                      jobKind,
	{Group: "policy", Kind: "PodDisruptionBudget"}:     budgetKind,
	{Group: "apps", Kind: "ControllerRevision"}:        controllerRevisionKind,
	{Group: "discovery.k8s.io", Kind: "EndpointSlice"}: endpointSliceKind,
}

// traits are the ways in which kinds differ. The zero value suits a plain one.
type traits struct {
	clusterWide bool
	// generations says that metadata.generation counts changes of the spec.
	generations bool
	// countsAnnotations has the generation count changes of the annotations too.
	countsAnnotations bool
	// conditional refuses an update that has no resourceVersion.
	conditional bool
	// upserts lets an update create the object.
	upserts bool
	// bornWithStatus lets a create set the status.
	bornWithStatus bool
	// returnsDeleted answers a deletion with the object, not with a Status.
	returnsDeleted bool
	// orphans leaves dependents behind unless a deletion says otherwise.
	orphans bool
	// inert marks a kind that only a real cluster's controllers act on.
	inert bool
	// anyFinalizer lets a built-in kind have a finalizer whose name has no domain.
	anyFinalizer bool
	// scale is nil for a kind with no scale subresource.
	scale *scalePaths
	// subresources lists those besides status and scale.
	subresources []Subresource
	// selectable lists the fields to select by, besides name and namespace.
	selectable []string
	// immutable lists the fields that an update must leave alone.
	immutable []string
	// keptByStatus lists the fields of the metadata that a status write cannot change.
	keptByStatus []string
	// validName is nil if a name is a DNS subdomain.
	validName validation.ValidateNameFunc

	// rules is a rulesOf, or nil for a kind with no defaults or checks of its own.
	rules rules
	// model is a modelOf, or nil for a kind that is stored as an api.Other.
	model model
}

// rulesOf stands for the defaults, admission and strategy of a built-in kind.
// Any of them may be nil. old is nil for a new object.
type rulesOf[T Object] struct {
	// defaults matter because an operator that compares what it wants with what it
	// reads sees them as a difference.
	defaults func(T)
	// allocates does what upstream's storage does before any strategy.
	allocates func(key *api.Key, object, old T)
	prepares  func(object, old T)
	// checksSpec is called if more than metadata and status has changed.
	checksSpec   func(object, old T) field.ErrorList
	checksStatus func(T) field.ErrorList
}

// rules is a rulesOf any type.
type rules interface {
	setDefaults(Object)
	allocate(key *api.Key, object, old Object)
	prepare(object, old Object)
	validate(object, old Object, specChanged bool) field.ErrorList
}

func (r rulesOf[T]) setDefaults(object Object) {
	if r.defaults != nil {
		r.defaults(object.(T))
	}
}

func (r rulesOf[T]) allocate(key *api.Key, object, old Object) {
	if r.allocates != nil {
		r.allocates(key, object.(T), orNil[T](old))
	}
}

func (r rulesOf[T]) prepare(object, old Object) {
	if r.prepares != nil {
		r.prepares(object.(T), orNil[T](old))
	}
}

func (r rulesOf[T]) validate(object, old Object, specChanged bool) (errs field.ErrorList) {
	if r.checksStatus != nil {
		errs = r.checksStatus(object.(T))
	}
	if r.checksSpec != nil && specChanged {
		errs = append(errs, r.checksSpec(object.(T), orNil[T](old))...)
	}
	return errs
}

func orNil[T Object](object Object) (typed T) {
	if object != nil {
		typed = object.(T)
	}
	return typed
}

// modelOf translates between a modelled kind as it is served (T), as it is
// stored (M) and as a scenario declares it (D).
type modelOf[T Object, M api.Object, D spec.Object] struct {
	kind     spec.Kind
	manifest func(D) spec.Manifest
	// overlay spells out what a scenario can declare or set. The template is nil for
	// a kind that has none.
	overlay func(s *Server, out T, stored M, template *corev1.PodTemplateSpec)
	// report spells out what the modelled controllers and kubelets have written. It
	// changes nothing that already agrees with the stored object.
	report func(s *Server, out T, stored M)
	// absorb takes in what controllers and kubelets write. was is nil for a new object.
	absorb func(s *Server, stored M, in T, was M)
	// sameSpec reports whether a write leaves alone all that absorb does not take in.
	// The models compare some of that by pointer, so it is then shared.
	sameSpec func(in, old T) bool

	// The rest may be nil or zero.

	// blank is set for a kind that only components make, which has no manifest, overlay or sameSpec.
	blank func() M
	// template finds the pod's definition in each form.
	template *templateOf[T, M, D]
	// follow spells out what the store's admission may have changed.
	follow func(out T, stored M)
	// keepsOnEdit restores what a scenario's edit must not take from real components.
	keepsOnEdit func(out, old T)
	// refusesEdits has a scenario's edits judged as updates. Those of other kinds
	// reach where no update can: a pod's immutable fields, or a node's capacity.
	refusesEdits bool
}

// templateOf finds the definition of a pod. That of a served object may be nil.
type templateOf[T Object, M api.Object, D spec.Object] struct {
	served   func(T) *corev1.PodTemplateSpec
	stored   func(M) **api.Template
	declared func(D) spec.Template
}

// model is a modelOf any types. Its methods are in render.go, compact.go,
// template.go and edit.go.
type model interface {
	storedAs() spec.Kind
	manifestOf(spec.Object) spec.Manifest
	compose(s *Server, out Object, stored api.Object)
	standIn(s *Server, out Object, stored api.Object)
	followStore(out Object, stored api.Object)
	compact(s *Server, in Object, original []byte, current api.Object, old Object) (api.Object, error)
	writtenTemplate(in Object, declared spec.Object) (*corev1.PodTemplateSpec, spec.Template)
	edit(s *Server, r *resource, stored, was api.Object) (Object, api.Object, error)
}

func (k modelOf[T, M, D]) storedAs() spec.Kind { return k.kind }

func (k modelOf[T, M, D]) manifestOf(declared spec.Object) spec.Manifest {
	return k.manifest(declared.(D))
}
