package truth

import (
	"fmt"
	"slices"
	"time"

	"example.com/simrun/model/internal/annotate"
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

const (
	countPods Task = "counted the finished pods of"
	finishJob Task = "finished"
)

var jobKind = kind{
	keeper: spec.JobController,
	record: recordWorkload,
	due:    func(s *State, object api.Object) Task { return s.jobDue(api.As[*api.Job](object)) },
	standing: func(s *State, object api.Object) string {
		job, w := api.As[*api.Job](object), s.workloadOf(object)
		return fmt.Sprintf("%s has %s and wants %d; %d have succeeded and %d failed",
			w.Key.Path, annotate.Count(w.active, "active pod"), s.Goal(job), job.Status.Succeeded, job.Status.Failed)
	},
	bounds: func(object api.Object) (low, high int) { return 0, api.As[*api.Job](object).Spec.Parallelism },
	goal:   func(s *State, object api.Object) int { return s.jobGoal(api.As[*api.Job](object)) },
	left: func(_ *State, object api.Object) int {
		job := api.As[*api.Job](object)
		return number(!job.Finished()) * (1 + missingCompletions(job))
	},
	fields: slices.Concat(workloadFields, []spec.Field{spec.FieldSucceeded, spec.FieldFailed, spec.FieldComplete}),
	summarise: func(s *State, key *api.Key, sum *Summary) {
		summariseWorkload(s, key, sum)
		if job := api.As[*api.Job](s.Store.Get(key)); job != nil {
			sum.Succeeded, sum.Failed, sum.Complete = job.Status.Succeeded, job.Status.Failed, job.Status.Conditions.Any(api.JobComplete)
		}
	},
}

// missingCompletions goes by a Job's status. A work queue needs one.
func missingCompletions(job *api.Job) int {
	wanted := 1
	if job.Spec.Completions != nil {
		wanted = *job.Spec.Completions
	}
	return max(wanted-job.Status.Succeeded-len(job.Status.UncountedSucceeded), 0)
}

func isEnding(job *api.Job) bool {
	return job.Finished() || job.Status.Conditions.Any(api.JobFailureTarget|api.JobSuccessCriteriaMet)
}

// jobGoal is how many pods a Job should have active.
func (s *State) jobGoal(job *api.Job) int {
	switch missing := missingCompletions(job); {
	case isEnding(job) || job.Spec.Suspend:
		return 0
	case job.Spec.Completions != nil:
		return min(missing, job.Spec.Parallelism)
	case missing > 0:
		return job.Spec.Parallelism
	}
	return s.workloadOf(job).active
}

func (s *State) jobDue(job *api.Job) Task {
	if job.Finished() || job.Deleting() {
		return ""
	}
	w, goal := s.workloadOf(job), s.jobGoal(job)
	uncounted, stopping := len(job.Status.UncountedSucceeded)+len(job.Status.UncountedFailed), 0
	for _, pod := range w.pods {
		uncounted += number(pod.Status.Phase.Terminal() && pod.Has(api.JobTrackingFinalizer))
		stopping += number(pod.Deleting() && !pod.Status.Phase.Terminal())
	}
	switch {
	case uncounted > 0:
		return countPods
	case w.active > goal:
		return removePods
	case w.active+stopping == 0 && (isEnding(job) || missingCompletions(job) == 0):
		return finishJob
	case w.active+stopping*number(job.Spec.ReplaceOnlyFailed) < goal && s.Kernel.Elapsed() >= backoffEnd(w, job):
		return addPods
	}
	return ""
}

// backoffEnd is the latest that a Job's back-off can end: 10s after its last failure, doubled for each
// earlier one up to 10 minutes. A deleted pod's failure may be dated by the end of its grace.
func backoffEnd(w *Workload, job *api.Job) time.Duration {
	if w.failures == 0 {
		return 0
	}
	return w.failedAt + job.Spec.Template.Grace + min(10*time.Second<<min(w.failures-1, 6), 10*time.Minute)
}
