package rest

import (
	"math"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"example.com/simrun/internal/poddefaults"
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

var jobKind = traits{
	generations: true, orphans: true, immutable: []string{"spec.selector", "spec.template.spec.containers"},
	rules: rulesOf[*batchv1.Job]{defaults: defaultJob},
	model: modelOf[*batchv1.Job, *api.Job, spec.Job]{
		kind: spec.KindJob, manifest: func(job spec.Job) spec.Manifest { return job.Manifest },
		overlay: overlayJob, report: (*Server).reportJob, absorb: (*Server).absorbJob, refusesEdits: true,
		sameSpec: func(in, old *batchv1.Job) bool { return sameOnWire(&in.Spec, &old.Spec) },
		template: &templateOf[*batchv1.Job, *api.Job, spec.Job]{
			served:   func(job *batchv1.Job) *corev1.PodTemplateSpec { return &job.Spec.Template },
			stored:   func(job *api.Job) **api.Template { return &job.Spec.Template },
			declared: func(job spec.Job) spec.Template { return job.Template },
		},
	},
}

func overlayJob(_ *Server, out *batchv1.Job, job *api.Job, template *corev1.PodTemplateSpec) {
	to, from := &out.Spec, job.Spec
	to.Template, to.Parallelism, to.BackoffLimit = *template, new(int32(from.Parallelism)), new(int32(from.BackoffLimit))
	to.ActiveDeadlineSeconds, to.Suspend, to.Completions = optionalSeconds(from.ActiveDeadline), new(from.Suspend), nil
	if from.Completions != nil {
		to.Completions = new(int32(*from.Completions))
	}
	if from.Indexed {
		to.CompletionMode = new(batchv1.IndexedCompletion)
	}
	to.PodReplacementPolicy = new(batchv1.TerminatingOrFailed)
	if from.ReplaceOnlyFailed {
		to.PodReplacementPolicy = new(batchv1.Failed)
	}
	if to.PodFailurePolicy == nil {
		to.PodFailurePolicy = from.PodFailurePolicy.DeepCopy()
	}
	if job.UID == 0 && !isSet(to.ManualSelector) {
		to.Selector = nil // One from a dump has another UID.
	}
	defaultJob(out)
}

// reportJob also gives a Job that has no upstream strategy its generated selector.
func (s *Server) reportJob(out *batchv1.Job, job *api.Job) {
	if s.real != nil {
		return
	}
	if !isSet(out.Spec.ManualSelector) {
		all := job.PodLabels()
		out.Spec.Template.Labels = all
		out.Spec.Selector = &metav1.LabelSelector{MatchLabels: labels.Set{batchv1.ControllerUidLabel: all[batchv1.ControllerUidLabel]}}
	}
	s.reportJobStatus(&out.Status, job)
}

func defaultJob(job *batchv1.Job) {
	j := &job.Spec
	if j.Parallelism == nil {
		fill(&j.Completions, new(int32(1)))
	}
	fill(&j.Parallelism, new(int32(1)))
	if j.BackoffLimitPerIndex != nil {
		fill(&j.BackoffLimit, new(int32(math.MaxInt32)))
	}
	fill(&j.BackoffLimit, new(int32(6)))
	fill(&j.CompletionMode, new(batchv1.NonIndexedCompletion))
	fill(&j.Suspend, new(false))
	fill(&j.ManualSelector, new(false))
	if j.PodFailurePolicy != nil {
		fill(&j.PodReplacementPolicy, new(batchv1.Failed))
	}
	fill(&j.PodReplacementPolicy, new(batchv1.TerminatingOrFailed))
	if len(job.Labels) == 0 {
		job.Labels = j.Template.Labels
	}
	poddefaults.SetTemplate(&j.Template.Spec)
}
