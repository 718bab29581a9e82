package rest

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"example.com/simrun/internal/poddefaults"
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

var statefulSetKind = traits{
	generations: true, scale: workloadScale,
	immutable: []string{"spec.selector", "spec.serviceName", "spec.volumeClaimTemplates", "spec.podManagementPolicy"},
	rules: rulesOf[*appsv1.StatefulSet]{
		defaults: func(set *appsv1.StatefulSet) { defaultStatefulSet(&set.Spec) },
		checksSpec: func(set, _ *appsv1.StatefulSet) field.ErrorList {
			return validateWorkload(set.Spec.Replicas, set.Spec.Selector, &set.Spec.Template)
		},
	},
	model: modelOf[*appsv1.StatefulSet, *api.StatefulSet, spec.StatefulSet]{
		kind: spec.KindStatefulSet, manifest: func(set spec.StatefulSet) spec.Manifest { return set.Manifest },
		overlay: overlayStatefulSet, report: reportStatefulSet, absorb: absorbStatefulSet, refusesEdits: true,
		sameSpec: func(in, old *appsv1.StatefulSet) bool { return sameOnWire(&in.Spec, &old.Spec) },
		template: &templateOf[*appsv1.StatefulSet, *api.StatefulSet, spec.StatefulSet]{
			served:   func(set *appsv1.StatefulSet) *corev1.PodTemplateSpec { return &set.Spec.Template },
			stored:   func(set *api.StatefulSet) **api.Template { return &set.Spec.Template },
			declared: func(set spec.StatefulSet) spec.Template { return set.Template },
		},
	},
}

func overlayStatefulSet(_ *Server, out *appsv1.StatefulSet, set *api.StatefulSet, template *corev1.PodTemplateSpec) {
	to, from := &out.Spec, set.Spec
	to.Replicas, to.MinReadySeconds, to.Template = new(int32(from.Replicas)), seconds(from.MinReady), *template
	to.RevisionHistoryLimit = new(int32(from.HistoryLimit))
	if to.Selector == nil {
		to.Selector = selectorOf(from.Selector)
	}
	if from.Parallel {
		to.PodManagementPolicy = appsv1.ParallelPodManagement
	}
	if from.FirstOrdinal > 0 || to.Ordinals != nil {
		to.Ordinals = &appsv1.StatefulSetOrdinals{Start: int32(from.FirstOrdinal)}
	}
	overlayUpdateStrategy(&to.UpdateStrategy, from)
	defaultStatefulSet(to)
}

// overlayUpdateStrategy leaves out what a manifest did and need not say, since no default fills it in.
func overlayUpdateStrategy(to *appsv1.StatefulSetUpdateStrategy, from *api.StatefulSetSpec) {
	written := *to
	*to = appsv1.StatefulSetUpdateStrategy{Type: appsv1.StatefulSetUpdateStrategyType(from.Strategy)}
	if from.Strategy != spec.RollingUpdate || from.BareStrategy {
		return
	}
	to.RollingUpdate = &appsv1.RollingUpdateStatefulSetStrategy{Partition: new(int32(from.Partition))}
	if from.MaxUnavailable != intstr.FromInt32(1) || (written.RollingUpdate != nil && written.RollingUpdate.MaxUnavailable != nil) {
		to.RollingUpdate.MaxUnavailable = new(from.MaxUnavailable)
	}
}

func reportStatefulSet(_ *Server, out *appsv1.StatefulSet, set *api.StatefulSet) {
	to, from := &out.Status, &set.Status
	to.Replicas, to.ReadyReplicas, to.AvailableReplicas, to.ObservedGeneration = counts(from.ReplicaStatus)
	to.CurrentReplicas, to.UpdatedReplicas = int32(from.Current), int32(from.Updated)
	to.CurrentRevision, to.UpdateRevision = from.CurrentRevision, from.UpdateRevision
}

func absorbStatefulSet(_ *Server, set *api.StatefulSet, in *appsv1.StatefulSet, _ *api.StatefulSet) {
	from := &in.Status
	set.Status = api.StatefulSetStatus{
		ReplicaStatus: replicaStatus(from.Replicas, from.ReadyReplicas, from.AvailableReplicas, from.ObservedGeneration),
		Current:       int(from.CurrentReplicas), Updated: int(from.UpdatedReplicas),
		CurrentRevision: from.CurrentRevision, UpdateRevision: from.UpdateRevision,
	}
}

func defaultStatefulSet(s *appsv1.StatefulSetSpec) {
	fill(&s.Replicas, new(int32(1)))
	fill(&s.RevisionHistoryLimit, new(int32(10)))
	fill(&s.PodManagementPolicy, appsv1.OrderedReadyPodManagement)
	if s.UpdateStrategy.Type == "" {
		s.UpdateStrategy.Type = appsv1.RollingUpdateStatefulSetStrategyType
		fill(&s.UpdateStrategy.RollingUpdate, &appsv1.RollingUpdateStatefulSetStrategy{})
	}
	if rolling := s.UpdateStrategy.RollingUpdate; rolling != nil {
		fill(&rolling.Partition, new(int32(0)))
	}
	fill(&s.PersistentVolumeClaimRetentionPolicy, &appsv1.StatefulSetPersistentVolumeClaimRetentionPolicy{})
	fill(&s.PersistentVolumeClaimRetentionPolicy.WhenDeleted, appsv1.RetainPersistentVolumeClaimRetentionPolicyType)
	fill(&s.PersistentVolumeClaimRetentionPolicy.WhenScaled, appsv1.RetainPersistentVolumeClaimRetentionPolicyType)
	for i := range s.VolumeClaimTemplates {
		s.VolumeClaimTemplates[i].TypeMeta = metaType("PersistentVolumeClaim")
		defaultClaim(&s.VolumeClaimTemplates[i])
	}
	poddefaults.SetTemplate(&s.Template.Spec)
}
