package rest

import (
	"cmp"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"example.com/simrun/internal/poddefaults"
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

var deploymentKind = traits{
	generations: true, scale: workloadScale, immutable: []string{"spec.selector"}, keptByStatus: []string{"labels"},
	countsAnnotations: true, // They are copied to the ReplicaSets.
	rules: rulesOf[*appsv1.Deployment]{
		defaults: func(d *appsv1.Deployment) { defaultDeployment(&d.Spec) },
		checksSpec: func(d, _ *appsv1.Deployment) field.ErrorList {
			return append(validateWorkload(d.Spec.Replicas, d.Spec.Selector, &d.Spec.Template), validateStrategy(d.Spec.Strategy)...)
		},
	},
	model: modelOf[*appsv1.Deployment, *api.Deployment, spec.Deployment]{
		kind: spec.KindDeployment, manifest: func(d spec.Deployment) spec.Manifest { return d.Manifest },
		overlay: overlayDeployment, report: (*Server).reportDeployment, refusesEdits: true,
		absorb:   (*Server).absorbDeployment,
		sameSpec: func(in, old *appsv1.Deployment) bool { return sameOnWire(&in.Spec, &old.Spec) },
		template: &templateOf[*appsv1.Deployment, *api.Deployment, spec.Deployment]{
			served:   func(d *appsv1.Deployment) *corev1.PodTemplateSpec { return &d.Spec.Template },
			stored:   func(d *api.Deployment) **api.Template { return &d.Spec.Template },
			declared: func(d spec.Deployment) spec.Template { return d.Template },
		},
	},
}

func overlayDeployment(_ *Server, out *appsv1.Deployment, d *api.Deployment, template *corev1.PodTemplateSpec) {
	out.Spec.Replicas, out.Spec.MinReadySeconds = new(int32(d.Spec.Replicas)), seconds(d.Spec.MinReady)
	out.Spec.Template = *template
	out.Spec.Paused, out.Spec.RevisionHistoryLimit = d.Spec.Paused, new(int32(d.Spec.HistoryLimit))
	out.Spec.ProgressDeadlineSeconds = new(seconds(d.Spec.ProgressDeadline))
	if out.Spec.Selector == nil {
		out.Spec.Selector = selectorOf(d.Spec.Selector)
	}
	out.Spec.Strategy = appsv1.DeploymentStrategy{Type: appsv1.DeploymentStrategyType(d.Spec.Strategy)}
	if d.Spec.Strategy != spec.Recreate {
		out.Spec.Strategy.RollingUpdate = &appsv1.RollingUpdateDeployment{MaxSurge: new(d.Spec.MaxSurge), MaxUnavailable: new(d.Spec.MaxUnavailable)}
	}
	defaultDeployment(&out.Spec)
}

func (s *Server) reportDeployment(out *appsv1.Deployment, d *api.Deployment) {
	if d.Status.Revision > 0 {
		annotate(&out.ObjectMeta, revisionAnnotation, d.Status.Revision)
	}
	written := deploymentStatus(out)
	written.Progress, written.Unavailable, written.Failing = d.Status.Progress, d.Status.Unavailable, d.Status.Failing
	if written != d.Status {
		status := &out.Status
		status.Replicas, status.ReadyReplicas, status.AvailableReplicas, status.ObservedGeneration = counts(d.Status.ReplicaStatus)
		status.UpdatedReplicas, status.TerminatingReplicas = int32(d.Status.Updated), terminating(status.TerminatingReplicas, d.Status.ReplicaStatus)
		status.UnavailableReplicas = int32(max(0, max(d.Spec.Replicas, d.Status.Replicas)-d.Status.Available))
		if d.Status.Collisions > 0 {
			status.CollisionCount = new(int32(d.Status.Collisions))
		}
	}
	for _, c := range s.conditionsOf(d) {
		out.Status.Conditions = upsert(out.Status.Conditions, c, func(have appsv1.DeploymentCondition) bool { return have.Type == c.Type })
	}
}

// absorbDeployment leaves to the modelled controller what only that dates and sums up.
func (s *Server) absorbDeployment(d *api.Deployment, in *appsv1.Deployment, was *api.Deployment) {
	before := cmp.Or(was, &api.Deployment{}).Status
	d.Status = deploymentStatus(in)
	if s.real == nil {
		d.Status.Progress, d.Status.Unavailable, d.Status.Failing = before.Progress, before.Unavailable, before.Failing
		return
	}
	d.Status.Unavailable = int(in.Status.UnavailableReplicas)
	for _, c := range in.Status.Conditions {
		switch c.Type {
		case appsv1.DeploymentProgressing:
			d.Status.Progress = api.Progress{Reason: api.ProgressReason(c.Reason), Updated: s.elapsedAt(c.LastUpdateTime)}
			if (d.Status.Progress.Updated - before.Progress.Updated).Abs() < time.Second {
				d.Status.Progress.Updated = before.Progress.Updated
			}
		case appsv1.DeploymentReplicaFailure:
			d.Status.Failing = c.Status == corev1.ConditionTrue
		}
	}
}

func deploymentStatus(d *appsv1.Deployment) api.DeploymentStatus {
	status := api.DeploymentStatus{
		ReplicaStatus: replicaStatus(d.Status.Replicas, d.Status.ReadyReplicas, d.Status.AvailableReplicas, d.Status.ObservedGeneration),
		Updated:       int(d.Status.UpdatedReplicas), Revision: number(d.Annotations[revisionAnnotation]),
	}
	status.Terminating = int(ptr.Deref(d.Status.TerminatingReplicas, 0))
	if d.Status.CollisionCount != nil {
		status.Collisions = int(*d.Status.CollisionCount)
	}
	return status
}

func defaultDeployment(d *appsv1.DeploymentSpec) {
	fill(&d.Replicas, new(int32(1)))
	fill(&d.RevisionHistoryLimit, new(int32(10)))
	fill(&d.ProgressDeadlineSeconds, new(int32(600)))
	fill(&d.Strategy.Type, appsv1.RollingUpdateDeploymentStrategyType)
	if d.Strategy.Type == appsv1.RollingUpdateDeploymentStrategyType {
		fill(&d.Strategy.RollingUpdate, &appsv1.RollingUpdateDeployment{})
		fill(&d.Strategy.RollingUpdate.MaxSurge, new(intstr.FromString("25%")))
		fill(&d.Strategy.RollingUpdate.MaxUnavailable, new(intstr.FromString("25%")))
	}
	poddefaults.SetTemplate(&d.Template.Spec)
}

func validateStrategy(strategy appsv1.DeploymentStrategy) (errs field.ErrorList) {
	path, rolling := specPath.Child("strategy", "rollingUpdate"), strategy.RollingUpdate
	switch strategy.Type {
	case appsv1.RecreateDeploymentStrategyType:
		if rolling != nil {
			errs = append(errs, field.Forbidden(path, "may not be specified when strategy `type` is 'Recreate'"))
		}
	case appsv1.RollingUpdateDeploymentStrategyType:
		surge, err1 := intstr.GetScaledValueFromIntOrPercent(rolling.MaxSurge, 100, true)
		unavailable, err2 := intstr.GetScaledValueFromIntOrPercent(rolling.MaxUnavailable, 100, true)
		if err1 != nil || err2 != nil || surge < 0 || unavailable < 0 || surge+unavailable == 0 {
			errs = append(errs, field.Invalid(path, rolling, "maxSurge and maxUnavailable must be counts or percentages, and not both 0"))
		}
	default:
		errs = append(errs, field.Invalid(specPath.Child("strategy", "type"), strategy.Type, "must be Recreate or RollingUpdate"))
	}
	return errs
}
