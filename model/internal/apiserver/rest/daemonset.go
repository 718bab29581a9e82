package rest

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"example.com/simrun/internal/poddefaults"
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

var daemonSetKind = traits{
	generations: true, immutable: []string{"spec.selector"},
	rules: rulesOf[*appsv1.DaemonSet]{
		defaults: func(set *appsv1.DaemonSet) { defaultDaemonSet(&set.Spec) },
		prepares: prepareDaemonSet,
		checksSpec: func(set, _ *appsv1.DaemonSet) field.ErrorList {
			return validateWorkload(new(int32), set.Spec.Selector, &set.Spec.Template)
		},
	},
	model: modelOf[*appsv1.DaemonSet, *api.DaemonSet, spec.DaemonSet]{
		kind: spec.KindDaemonSet, manifest: func(set spec.DaemonSet) spec.Manifest { return set.Manifest },
		overlay: overlayDaemonSet, report: reportDaemonSet, absorb: absorbDaemonSet, refusesEdits: true,
		sameSpec: func(in, old *appsv1.DaemonSet) bool { return sameOnWire(&in.Spec, &old.Spec) },
		template: &templateOf[*appsv1.DaemonSet, *api.DaemonSet, spec.DaemonSet]{
			served:   func(set *appsv1.DaemonSet) *corev1.PodTemplateSpec { return &set.Spec.Template },
			stored:   func(set *api.DaemonSet) **api.Template { return &set.Spec.Template },
			declared: func(set spec.DaemonSet) spec.Template { return set.Template },
		},
	},
}

func overlayDaemonSet(_ *Server, out *appsv1.DaemonSet, set *api.DaemonSet, template *corev1.PodTemplateSpec) {
	to, from := &out.Spec, set.Spec
	to.MinReadySeconds, to.Template, to.RevisionHistoryLimit = seconds(from.MinReady), *template, new(int32(from.HistoryLimit))
	if to.Selector == nil {
		to.Selector = selectorOf(from.Selector)
	}
	to.UpdateStrategy.Type = appsv1.DaemonSetUpdateStrategyType(from.Strategy)
	if from.Strategy == spec.RollingUpdate {
		to.UpdateStrategy.RollingUpdate = &appsv1.RollingUpdateDaemonSet{MaxSurge: new(from.MaxSurge), MaxUnavailable: new(from.MaxUnavailable)}
	}
	defaultDaemonSet(to)
}

func daemonSetStatus(from *appsv1.DaemonSetStatus) api.DaemonSetStatus {
	return api.DaemonSetStatus{
		Desired: int(from.DesiredNumberScheduled), Misscheduled: int(from.NumberMisscheduled), Current: int(from.CurrentNumberScheduled),
		Ready: int(from.NumberReady), Available: int(from.NumberAvailable), Updated: int(from.UpdatedNumberScheduled),
		ObservedGeneration: from.ObservedGeneration,
	}
}

func reportDaemonSet(_ *Server, out *appsv1.DaemonSet, set *api.DaemonSet) {
	to, from := &out.Status, set.Status
	if daemonSetStatus(to) == from {
		return
	}
	to.DesiredNumberScheduled, to.NumberMisscheduled, to.CurrentNumberScheduled = int32(from.Desired), int32(from.Misscheduled), int32(from.Current)
	to.NumberReady, to.NumberAvailable, to.UpdatedNumberScheduled = int32(from.Ready), int32(from.Available), int32(from.Updated)
	to.NumberUnavailable, to.ObservedGeneration = int32(from.Desired-from.Available), from.ObservedGeneration
}

func absorbDaemonSet(_ *Server, set *api.DaemonSet, in *appsv1.DaemonSet, _ *api.DaemonSet) {
	set.Status = daemonSetStatus(&in.Status)
}

func defaultDaemonSet(d *appsv1.DaemonSetSpec) {
	fill(&d.RevisionHistoryLimit, new(int32(10)))
	fill(&d.UpdateStrategy.Type, appsv1.RollingUpdateDaemonSetStrategyType)
	if d.UpdateStrategy.Type == appsv1.RollingUpdateDaemonSetStrategyType {
		fill(&d.UpdateStrategy.RollingUpdate, &appsv1.RollingUpdateDaemonSet{})
		fill(&d.UpdateStrategy.RollingUpdate.MaxSurge, new(intstr.FromInt32(0)))
		fill(&d.UpdateStrategy.RollingUpdate.MaxUnavailable, new(intstr.FromInt32(1)))
	}
	poddefaults.SetTemplate(&d.Template.Spec)
}

func prepareDaemonSet(set, old *appsv1.DaemonSet) {
	generation := 1
	if old != nil {
		generation = number(old.Annotations[appsv1.DeprecatedTemplateGeneration])
		if !equality.Semantic.DeepEqual(set.Spec.Template, old.Spec.Template) {
			generation++
		}
	}
	annotate(&set.ObjectMeta, appsv1.DeprecatedTemplateGeneration, generation)
}
