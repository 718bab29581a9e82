package rest

import (
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"example.com/simrun/internal/poddefaults"
)

// This file has the workloads that no model acts on.

var statefulSetKind = traits{
	generations: true, inert: true, scale: workloadScale,
	immutable: []string{"spec.selector", "spec.serviceName", "spec.volumeClaimTemplates", "spec.podManagementPolicy"},
	rules: rulesOf[*appsv1.StatefulSet]{
		defaults: func(set *appsv1.StatefulSet) { defaultStatefulSet(&set.Spec) },
		checksSpec: func(set, _ *appsv1.StatefulSet) field.ErrorList {
			return validateWorkload(set.Spec.Replicas, set.Spec.Selector, &set.Spec.Template)
		},
	},
}

var daemonSetKind = traits{
	generations: true, inert: true, immutable: []string{"spec.selector"},
	rules: rulesOf[*appsv1.DaemonSet]{
		defaults: func(set *appsv1.DaemonSet) { defaultDaemonSet(&set.Spec) },
		prepares: prepareDaemonSet,
		checksSpec: func(set, _ *appsv1.DaemonSet) field.ErrorList {
			return validateWorkload(new(int32), set.Spec.Selector, &set.Spec.Template)
		},
	},
}

var jobKind = traits{
	generations: true, inert: true, orphans: true, immutable: []string{"spec.selector", "spec.template.spec.containers"},
	rules: rulesOf[*batchv1.Job]{defaults: defaultJob},
}

var cronJobKind = traits{
	generations: true, inert: true,
	rules: rulesOf[*batchv1.CronJob]{defaults: func(job *batchv1.CronJob) { defaultCronJob(&job.Spec) }},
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

func defaultJob(job *batchv1.Job) {
	j := &job.Spec
	if j.Parallelism == nil {
		fill(&j.Completions, new(int32(1)))
	}
	fill(&j.Parallelism, new(int32(1)))
	fill(&j.BackoffLimit, new(int32(6)))
	fill(&j.CompletionMode, new(batchv1.NonIndexedCompletion))
	fill(&j.Suspend, new(false))
	fill(&j.ManualSelector, new(false))
	fill(&j.PodReplacementPolicy, new(batchv1.TerminatingOrFailed))
	if len(job.Labels) == 0 {
		job.Labels = j.Template.Labels
	}
	poddefaults.SetTemplate(&j.Template.Spec)
}

func defaultCronJob(c *batchv1.CronJobSpec) {
	fill(&c.ConcurrencyPolicy, batchv1.AllowConcurrent)
	fill(&c.Suspend, new(false))
	fill(&c.SuccessfulJobsHistoryLimit, new(int32(3)))
	fill(&c.FailedJobsHistoryLimit, new(int32(1)))
	poddefaults.SetTemplate(&c.JobTemplate.Spec.Template.Spec)
}
