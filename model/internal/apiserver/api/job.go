package api

import (
	"fmt"
	"strconv"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/labels"

	"example.com/simrun/scenarios/spec"
)

// JobTrackingFinalizer keeps a Job's pod until its end has been counted.
const JobTrackingFinalizer Finalizer = batchv1.JobTrackingFinalizer

// CompletionIndexLabel holds the index of a pod of an indexed Job.
const CompletionIndexLabel = batchv1.JobCompletionIndexAnnotation

// Job is a Job.
type Job struct {
	Meta
	// Spec is replaced whenever it changes, which raises the generation.
	Spec   *JobSpec
	Status JobStatus
}

// JobSpec is what a Job asks for. Its selector is always the generated one, which goes by
// the Job's UID. Indexed and PodFailurePolicy never change, and an apply changes Template
// only while the Job is suspended.
type JobSpec struct {
	Template *Template
	// Completions is nil for a work queue. Only an indexed Job's changes.
	Completions               *int
	Parallelism, BackoffLimit int
	// ActiveDeadline is zero for none.
	ActiveDeadline time.Duration
	Suspend        bool
	// Indexed is the completion mode of that name, and needs Completions.
	Indexed bool
	// ReplaceOnlyFailed is the replacement policy Failed.
	ReplaceOnlyFailed bool
	PodFailurePolicy  *batchv1.PodFailurePolicy
}

// JobConditions is the set of a Job's conditions that are true.
type JobConditions uint8

// The conditions. JobFailureTarget comes before JobFailed, and JobSuccessCriteriaMet
// before JobComplete, while pods are still terminating.
const (
	JobSuspended JobConditions = 1 << iota
	JobFailureTarget
	JobSuccessCriteriaMet
	JobFailed
	JobComplete
)

// Any reports whether one of some conditions is true.
func (c JobConditions) Any(some JobConditions) bool { return c&some != 0 }

// JobStatus counts a Job's pods. Its slices are shared between versions, so they are
// replaced and never changed.
type JobStatus struct {
	Active, Ready, Terminating int
	Succeeded, Failed          int
	// UncountedSucceeded and UncountedFailed have the pods that join those counts once
	// they have lost JobTrackingFinalizer.
	UncountedSucceeded, UncountedFailed []UID
	// CompletedIndexes is in ascending order.
	CompletedIndexes []int
	// Started is nil until the Job first runs. Resuming it starts it again.
	Started    *time.Duration
	Conditions JobConditions
	// Reason is that of JobFailureTarget or JobSuccessCriteriaMet.
	Reason string
}

func buildJob(m Meta, declared spec.Object) Object {
	j := declared.(spec.Job)
	m.Labels, m.Original = j.Template.Labels, j.Manifest
	return &Job{Meta: m, Spec: &JobSpec{
		Template:    replicated(j.Workload).Template,
		Completions: j.Completions, Parallelism: j.Parallelism, BackoffLimit: j.BackoffLimit,
		ActiveDeadline: time.Duration(j.ActiveDeadlineSeconds) * time.Second, Suspend: j.Suspend,
		Indexed:           j.CompletionMode == batchv1.IndexedCompletion,
		ReplaceOnlyFailed: j.PodReplacementPolicy == batchv1.Failed, PodFailurePolicy: j.PodFailurePolicy,
	}}
}

// Finished reports whether the Job is complete or has failed.
func (j *Job) Finished() bool { return j.Status.Conditions.Any(JobComplete | JobFailed) }

// PodLabels is the labels of the template, with those that go with the generated selector.
func (j *Job) PodLabels() labels.Set {
	uid := j.UID.Text()
	return labels.Merge(j.Spec.Template.Labels, labels.Set{
		batchv1.JobNameLabel: j.Key.Name, "job-name": j.Key.Name, batchv1.ControllerUidLabel: uid, "controller-uid": uid,
	})
}

// CompletionIndex is the index of a pod of an indexed Job, or -1.
func CompletionIndex(pod *Pod) int {
	index, err := strconv.Atoi(pod.Labels[CompletionIndexLabel])
	if err != nil {
		return -1
	}
	return max(index, -1)
}

// Clone implements [Object].
func (j *Job) Clone() Object { return Copy(j) }

// Selects implements [Claimant].
func (j *Job) Selects(set labels.Set) bool {
	return set[batchv1.ControllerUidLabel] == j.UID.Text()
}

func (j *Job) replicas() int { return 0 }

func (j *Job) sameSpec(old Object) bool { return same(j.Spec, As[*Job](old).Spec) }

func (j *Job) takeSpec(built Object) {
	was := j.Spec
	j.Spec = Copy(As[*Job](built).Spec)
	j.Spec.Indexed, j.Spec.PodFailurePolicy = was.Indexed, was.PodFailurePolicy
	if !was.Suspend {
		j.Spec.Template = was.Template
	}
	if !was.Indexed || j.Spec.Completions == nil {
		j.Spec.Completions = was.Completions
	}
}

func (j *Job) set(change spec.Change) {
	j.Spec = Copy(j.Spec)
	switch c := change.(type) {
	case spec.SetParallelism:
		j.Spec.Parallelism = int(c)
	case spec.SetBackoffLimit:
		j.Spec.BackoffLimit = int(c)
	case spec.SetActiveDeadlineSeconds:
		j.Spec.ActiveDeadline = time.Duration(c) * time.Second
	case spec.SetCompletions:
		j.Spec.Completions = (*int)(&c)
	case spec.SetPodReplacementPolicy:
		j.Spec.ReplaceOnlyFailed = batchv1.PodReplacementPolicy(c) == batchv1.Failed
	case spec.SetSuspend:
		j.Spec.Suspend = bool(c)
	case spec.SetNodeSelector, spec.SetTolerations:
		j.Spec.Template = j.Spec.Template.with(change)
	}
}

func (j *Job) describe() string {
	switch s := &j.Status; {
	case s.Conditions.Any(JobComplete):
		return "complete"
	case s.Conditions.Any(JobFailed):
		return "failed"
	default:
		return fmt.Sprintf("%d active, %d succeeded, %d failed",
			s.Active, s.Succeeded+len(s.UncountedSucceeded), s.Failed+len(s.UncountedFailed))
	}
}

func (j *Job) describeUpdate(old Object) string {
	if !j.sameSpec(old) {
		return ""
	}
	return "reports " + j.Key.Path + " as " + j.describe()
}
