package job

import (
	"cmp"
	"maps"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/controller"
	"example.com/simrun/scenarios/spec"
)

// syncer stands for syncJob and syncOrphanPod.
type syncer struct {
	*jobController
	worker *controller.Worker

	// orphan is the pod of a sync that is not of a Job.
	orphan *api.Pod
	reading
}

// reading stands for syncJobCtx.
type reading struct {
	// job is the version that was read, or the one that the sync last wrote.
	job       *api.Job
	memory    *memory
	satisfied bool
	// released is the memory's at the time of reading the pods.
	released        map[api.UID]bool
	claimed, active []*api.Pod
	// succeeded and failed take in the pods that the status has yet to count.
	succeeded, failed int
	backoff           backoff

	// status is the one to write, and unwritten says that it must be.
	status    api.JobStatus
	unwritten bool
	// end is JobComplete or JobFailed if the Job is to finish, and otherwise zero.
	end    api.JobConditions
	reason string
}

func (c *syncer) Read(key *api.Key) controller.Next {
	if key.Kind == spec.KindPod {
		c.orphan = api.As[*api.Pod](c.podCache.Get(key))
		if c.orphan == nil || !c.abandoned(c.orphan) {
			return controller.Done
		}
		return controller.AtOnce
	}
	job, m := api.As[*api.Job](c.jobs.Get(key)), c.memoryOf(key)
	if job == nil {
		c.expectations.Clear(key)
		clear(m.released)
	}
	if job == nil || job.Finished() {
		m.backoff = backoff{}
		return controller.Done
	}
	if m.finished == job.UID {
		return controller.Done
	}
	c.reading = reading{job: job, memory: m, status: job.Status, satisfied: c.expectations.Satisfied(key)}
	return controller.AfterOthers
}

func (c *syncer) Act(key *api.Key) (err error) {
	if key.Kind == spec.KindPod {
		return c.worker.Patch(&c.orphan.Meta, api.RemoveFinalizer(api.JobTrackingFinalizer))
	}
	c.claimed, err = controller.Claim(c.worker, nil, c.job, &c.pods, matters)
	if err != nil {
		return err
	}
	c.released = maps.Clone(c.memory.released)
	c.count(c.stamp)
	if c.status.Started == nil && !c.job.Spec.Suspend {
		c.begin()
	}
	c.judge()
	if c.end != 0 {
		err = c.stopAll()
	} else {
		err = c.run()
	}
	was, is := &c.job.Status, &c.status
	c.unwritten = c.unwritten || was.Active != is.Active || was.Ready != is.Ready || was.Terminating != is.Terminating
	return cmp.Or(c.track(), err)
}

// matters is false for a pod whose success has been counted, as it is for most of a large Job's.
func matters(pod *api.Pod) bool {
	return pod.Status.Phase != api.Succeeded || pod.Has(api.JobTrackingFinalizer)
}

func (c *syncer) now() time.Duration { return c.Thread.Kernel().Elapsed() }

// stamp is a time as the API gives it.
func (c *syncer) stamp(t time.Duration) time.Duration { return c.Config.WholeSecond(c.Thread, t) }

func (c *syncer) begin() { c.status.Started, c.unwritten = new(c.stamp(c.now())), true }

// tracked reports whether a pod has a finalizer that no earlier sync has removed.
func (r *reading) tracked(pod *api.Pod) bool {
	return pod.Has(api.JobTrackingFinalizer) && !r.released[pod.UID]
}

// counts reports whether a pod's end is the Job's concern, as it is not with a stray index.
func (r *reading) counts(pod *api.Pod) bool {
	if !r.job.Spec.Indexed {
		return true
	}
	index := api.CompletionIndex(pod)
	return index >= 0 && index < *r.job.Spec.Completions
}

func terminating(pod *api.Pod) bool { return pod.Deleting() && !pod.Status.Phase.Terminal() }

// count adds up the status, its uncounted pods, and the ended pods that neither has. A pod
// that has lost its finalizer is in no count if the cached Job is older than that loss.
func (r *reading) count(stamp func(time.Duration) time.Duration) {
	job, status := r.job.Spec, &r.status
	var succeeded, failed []*api.Pod
	status.Ready, status.Terminating = 0, 0
	r.failed = status.Failed + len(status.UncountedFailed)
	for _, pod := range r.claimed {
		if pod.Active() {
			r.active = append(r.active, pod)
			status.Ready += number(pod.Status.Ready())
		}
		status.Terminating += number(terminating(pod))
		switch {
		case !r.tracked(pod) || !r.counts(pod):
		case pod.Status.Phase == api.Succeeded && !slices.Contains(status.UncountedSucceeded, pod.UID):
			succeeded = append(succeeded, pod)
		case hasFailed(job, pod) && !slices.Contains(status.UncountedFailed, pod.UID):
			failed = append(failed, pod)
			r.failed += number(actionFor(job, pod) != batchv1.PodFailurePolicyActionIgnore)
		}
	}
	status.Active = len(r.active)
	r.succeeded = status.Succeeded + len(status.UncountedSucceeded) + len(succeeded)
	r.backoff = r.memory.backoff.after(succeeded, failed, stamp)
	if job.Indexed {
		r.completeIndexes()
	}
}

// completeIndexes stands for calculateSucceededIndexes.
func (r *reading) completeIndexes() {
	was := r.status.CompletedIndexes
	kept, _ := slices.BinarySearch(was, *r.job.Spec.Completions)
	indexes := slices.Clone(was[:kept])
	for _, pod := range r.claimed {
		if pod.Status.Phase == api.Succeeded && pod.Has(api.JobTrackingFinalizer) && r.counts(pod) {
			indexes = append(indexes, api.CompletionIndex(pod))
		}
	}
	slices.Sort(indexes)
	indexes = slices.Compact(indexes)
	r.status.CompletedIndexes, r.status.Succeeded, r.succeeded = indexes, len(indexes), len(indexes)
	r.unwritten = r.unwritten || !slices.Equal(was, indexes)
}

// judge finds whether the Job must stop its pods and end.
func (c *syncer) judge() {
	job, status := c.job.Spec, &c.status
	fatal := func(pod *api.Pod) bool {
		return hasFailed(job, pod) && actionFor(job, pod) == batchv1.PodFailurePolicyActionFailJob
	}
	timed := job.ActiveDeadline > 0 && !job.Suspend
	switch {
	case status.Conditions.Any(api.JobSuccessCriteriaMet):
		c.end = api.JobComplete
	case status.Conditions.Any(api.JobFailureTarget):
		c.end = api.JobFailed
	case slices.ContainsFunc(c.claimed, fatal):
		c.end, c.reason = api.JobFailed, batchv1.JobReasonPodFailurePolicy
	case c.failed > job.BackoffLimit || restartedTooOften(job, c.claimed):
		c.end, c.reason = api.JobFailed, batchv1.JobReasonBackoffLimitExceeded
	case timed && c.now() >= *status.Started+job.ActiveDeadline:
		c.end, c.reason = api.JobFailed, batchv1.JobReasonDeadlineExceeded
	case timed:
		c.Queue.AddAfter(c.job.Key, *status.Started+job.ActiveDeadline-c.now())
	}
}

// run manages the pods of a Job that goes on, and sees whether it has become complete.
func (c *syncer) run() (err error) {
	job, status := c.job.Spec, &c.status
	manages := c.satisfied && !c.job.Deleting()
	if manages {
		err = c.manage()
	} else if !c.satisfied {
		c.expectations.HeldBack(c.job.Key)
	}
	enough := 1
	if job.Completions != nil {
		enough = *job.Completions
	}
	switch {
	case c.succeeded >= enough && status.Active == 0:
		c.end, c.reason = api.JobComplete, batchv1.JobReasonCompletionsReached
	case !manages || job.Suspend == status.Conditions.Any(api.JobSuspended):
	case job.Suspend:
		status.Conditions, status.Started, c.unwritten = status.Conditions|api.JobSuspended, nil, true
	default:
		status.Conditions &^= api.JobSuspended
		c.begin()
	}
	return err
}

func number(b bool) int {
	if b {
		return 1
	}
	return 0
}
