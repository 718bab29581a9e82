package invariant

import (
	"fmt"
	"maps"
	"slices"

	"example.com/simrun/model/internal/annotate"
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/truth"
)

// jobRunsOnce is job-runs-once. It counts from the pods' own phases, not from the Job's status.
type jobRunsOnce struct {
	*Run
	jobs map[*truth.Workload]*completions
}

// completions is what a Job's pods have done. One that was told to go before it succeeded
// has not, since its controller may have counted it as failed.
type completions struct {
	succeeded int
	// indexes has those that have succeeded, and are below the present completions.
	indexes map[int]bool
	// width is the greatest parallelism that the Job has had.
	width int
}

func (c *jobRunsOnce) Attach(run *Run) {
	c.Run, c.jobs = run, map[*truth.Workload]*completions{}
	run.OnWrite(c.written)
}

// of finds or opens a Job's record. What its status shows by then was done before the start.
func (c *jobRunsOnce) of(w *truth.Workload, job *api.Job) *completions {
	done := c.jobs[w]
	if done == nil {
		done = &completions{succeeded: job.Status.Succeeded, indexes: map[int]bool{}}
		for _, index := range job.Status.CompletedIndexes {
			done.indexes[index] = true
		}
		c.jobs[w] = done
	}
	done.width = max(done.width, job.Spec.Parallelism)
	return done
}

func (c *jobRunsOnce) written(w *truth.Write) {
	if job := api.As[*api.Job](w.Old); job != nil && w.Workload != nil {
		done := c.of(w.Workload, job)
		if now := api.As[*api.Job](w.New); now != nil && now.Spec != job.Spec && now.Spec.Indexed {
			maps.DeleteFunc(done.indexes, func(index int, _ bool) bool { return index >= *now.Spec.Completions })
		}
	}
	owner, pod := w.After.Owner, w.After.Pod
	if owner == nil {
		return
	}
	job := api.As[*api.Job](owner.Object)
	switch {
	case job == nil:
	case w.Before.Active && pod.Status.Phase == api.Succeeded:
		done := c.of(owner, job)
		done.succeeded++
		done.indexes[api.CompletionIndex(pod)] = true
	case w.Old == nil && w.ByKeeper(owner):
		c.judge(w.By.Name, owner, job, pod)
	}
}

func (c *jobRunsOnce) judge(by string, owner *truth.Workload, job *api.Job, pod *api.Pod) {
	done, active, index := c.of(owner, job), owner.Active()-1, api.CompletionIndex(pod)
	twin := func(other *api.Pod) bool {
		return other != pod && other.Active() && api.CompletionIndex(other) == index
	}
	counts := fmt.Sprintf("%s had %s, and %d had succeeded", job.Key.Path, annotate.Count(active, "active pod"), done.succeeded)
	f := Finding{Actor: by, Object: pod.Key.Path, Related: []string{job.Key.Path}, Class: "started a pod too many"}
	switch wanted := job.Spec.Completions; {
	case job.Spec.Indexed && done.indexes[index]:
		f.Truth = fmt.Sprintf("index %d of %s had succeeded", index, job.Key.Path)
	case job.Spec.Indexed && slices.ContainsFunc(owner.Pods(), twin):
		f.Truth = fmt.Sprintf("index %d of %s had an active pod", index, job.Key.Path)
	case wanted == nil && active+done.succeeded >= done.width:
		f.Truth = fmt.Sprintf("%s; its parallelism is %d", counts, job.Spec.Parallelism)
	case wanted != nil && !job.Spec.Indexed && active+done.succeeded >= *wanted:
		f.Truth = fmt.Sprintf("%s; it needs %s", counts, annotate.Count(*wanted, "completion"))
	default:
		return
	}
	f.Message = fmt.Sprintf("%s created %s, which no missing completion of %s called for", by, f.Object, job.Key.Path)
	c.Report(f)
}
