package rest

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"example.com/simrun/internal/poddefaults"
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

// The Deployment controller's annotations.
const (
	revisionAnnotation    = "deployment.kubernetes.io/revision"
	desiredAnnotation     = "deployment.kubernetes.io/desired-replicas"
	maxReplicasAnnotation = "deployment.kubernetes.io/max-replicas"
)

var replicaSetKind = traits{
	generations: true, scale: workloadScale, immutable: []string{"spec.selector"},
	rules: rulesOf[*appsv1.ReplicaSet]{
		defaults: func(rs *appsv1.ReplicaSet) {
			fill(&rs.Spec.Replicas, new(int32(1)))
			poddefaults.SetTemplate(&rs.Spec.Template.Spec)
		},
		checksSpec: func(rs, _ *appsv1.ReplicaSet) field.ErrorList {
			return validateWorkload(rs.Spec.Replicas, rs.Spec.Selector, &rs.Spec.Template)
		},
	},
	model: modelOf[*appsv1.ReplicaSet, *api.ReplicaSet, spec.ReplicaSet]{
		kind: spec.KindReplicaSet, manifest: func(rs spec.ReplicaSet) spec.Manifest { return rs.Manifest },
		overlay: overlayReplicaSet, report: reportReplicaSet, absorb: absorbReplicaSet, refusesEdits: true,
		sameSpec: func(in, old *appsv1.ReplicaSet) bool { return sameOnWire(&in.Spec, &old.Spec) },
		template: replicaSetTemplate(func(rs *appsv1.ReplicaSet) *corev1.PodTemplateSpec { return &rs.Spec.Template }),
	},
}

func replicaSetTemplate[T Object](served func(T) *corev1.PodTemplateSpec) *templateOf[T, *api.ReplicaSet, spec.ReplicaSet] {
	return &templateOf[T, *api.ReplicaSet, spec.ReplicaSet]{
		served:   served,
		stored:   func(rs *api.ReplicaSet) **api.Template { return &rs.Template },
		declared: func(rs spec.ReplicaSet) spec.Template { return rs.Template },
	}
}

func overlayReplicaSet(_ *Server, out *appsv1.ReplicaSet, rs *api.ReplicaSet, template *corev1.PodTemplateSpec) {
	out.Spec.Replicas, out.Spec.MinReadySeconds, out.Spec.Template = new(int32(rs.Replicas)), seconds(rs.MinReady), *template
	if out.Spec.Selector == nil {
		out.Spec.Selector = selectorOf(rs.Selector)
	}
}

func reportReplicaSet(_ *Server, out *appsv1.ReplicaSet, rs *api.ReplicaSet) {
	if rs.Revision > 0 {
		annotate(&out.ObjectMeta, revisionAnnotation, rs.Revision)
	}
	if rs.Desired > 0 || rs.MaxReplicas > 0 {
		annotate(&out.ObjectMeta, desiredAnnotation, rs.Desired)
		annotate(&out.ObjectMeta, maxReplicasAnnotation, rs.MaxReplicas)
	}
	status := &out.Status
	status.FullyLabeledReplicas = fullyLabelled(status.FullyLabeledReplicas, status.Replicas, rs)
	status.Replicas, status.ReadyReplicas, status.AvailableReplicas, status.ObservedGeneration = counts(rs.Status)
	status.TerminatingReplicas = terminating(status.TerminatingReplicas, rs.Status)
	switch failing := slices.ContainsFunc(status.Conditions, isReplicaFailure); {
	case failing && !rs.Status.Failing:
		status.Conditions = slices.DeleteFunc(status.Conditions, isReplicaFailure)
	case !failing && rs.Status.Failing:
		status.Conditions = append(status.Conditions, appsv1.ReplicaSetCondition{Type: appsv1.ReplicaSetReplicaFailure, Status: corev1.ConditionTrue})
	}
}

func isReplicaFailure(c appsv1.ReplicaSetCondition) bool {
	return c.Type == appsv1.ReplicaSetReplicaFailure && c.Status == corev1.ConditionTrue
}

// fullyLabelled is the count that a client wrote, until the models count other replicas.
func fullyLabelled(written, writtenReplicas int32, rs *api.ReplicaSet) int32 {
	if writtenReplicas == int32(rs.Status.Replicas) {
		return written
	}
	return int32(rs.Status.Replicas)
}

func absorbReplicaSet(_ *Server, rs *api.ReplicaSet, in *appsv1.ReplicaSet, _ *api.ReplicaSet) {
	notes := in.Annotations
	rs.Revision, rs.Desired, rs.MaxReplicas = number(notes[revisionAnnotation]), number(notes[desiredAnnotation]), number(notes[maxReplicasAnnotation])
	rs.Status = replicaStatus(in.Status.Replicas, in.Status.ReadyReplicas, in.Status.AvailableReplicas, in.Status.ObservedGeneration)
	rs.Status.Terminating, rs.Status.Failing = int(ptr.Deref(in.Status.TerminatingReplicas, 0)), slices.ContainsFunc(in.Status.Conditions, isReplicaFailure)
}
