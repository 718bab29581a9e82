package job

import (
	"cmp"
	"slices"

	batchv1 "k8s.io/api/batch/v1"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/controller"
)

// mostUncounted caps the pods that a status lists.
const mostUncounted = 500

// track stands for trackJobStatusAndRemoveFinalizers. A pod's end is counted in three writes,
// so that a crash between any two loses nothing: the status lists the pod, the pod loses its
// finalizer, and the status takes it from the list into a count.
func (c *syncer) track() error {
	held := map[api.UID]bool{}
	for _, pod := range c.claimed {
		if c.tracked(pod) {
			held[pod.UID] = true
		}
	}
	c.countReleased(held)
	ended, all := c.listEnded()
	c.announceEnd()
	if c.unwritten {
		err := c.writeStatus()
		if err != nil {
			return err
		}
		c.memory.backoff = c.backoff
	}
	releaseErr := c.release(ended, held)
	c.countReleased(held)
	status := &c.status
	finishes := c.end != 0 && releaseErr == nil && all && status.Terminating+len(status.UncountedSucceeded)+len(status.UncountedFailed) == 0
	if finishes {
		status.Conditions, c.unwritten = status.Conditions|c.end, true
	}
	if !c.unwritten {
		return releaseErr
	}
	err := c.writeStatus()
	if err == nil && finishes && c.Config.RememberFinishedJobs {
		c.memory.finished = c.job.UID
	}
	return cmp.Or(err, releaseErr)
}

// countReleased stands for cleanUncountedPodsWithoutFinalizers.
func (r *reading) countReleased(held map[api.UID]bool) {
	move := func(uncounted *[]api.UID, count *int) {
		left := slices.DeleteFunc(slices.Clone(*uncounted), func(uid api.UID) bool { return !held[uid] })
		if moved := len(*uncounted) - len(left); moved > 0 {
			*uncounted, *count, r.unwritten = left, *count+moved, true
		}
	}
	move(&r.status.UncountedSucceeded, &r.status.Succeeded)
	move(&r.status.UncountedFailed, &r.status.Failed)
}

// listEnded returns the pods whose finalizer may go, having listed in the status those that
// count. It reports false if it stopped at the cap.
func (r *reading) listEnded() (ended []*api.Pod, all bool) {
	job, status := r.job.Spec, &r.status
	list := func(uncounted *[]api.UID, pod *api.Pod) {
		if !slices.Contains(*uncounted, pod.UID) {
			*uncounted, r.unwritten = append(slices.Clip(*uncounted), pod.UID), true
		}
	}
	for _, pod := range r.claimed {
		succeeded, failed := pod.Status.Phase == api.Succeeded, hasFailed(job, pod)
		if !r.tracked(pod) || (!succeeded && !failed && r.end == 0 && !r.job.Deleting()) {
			continue
		}
		ended = append(ended, pod)
		switch {
		case succeeded && !slices.Contains(status.UncountedFailed, pod.UID):
			if !job.Indexed {
				list(&status.UncountedSucceeded, pod)
			}
		case (failed || r.end == api.JobFailed) && r.counts(pod) && actionFor(job, pod) != batchv1.PodFailurePolicyActionIgnore:
			list(&status.UncountedFailed, pod)
		}
		if len(status.UncountedSucceeded)+len(status.UncountedFailed) >= mostUncounted {
			return ended, false
		}
	}
	return ended, true
}

// announceEnd adds the condition that comes before the last, and settles how the Job will end.
func (r *reading) announceEnd() {
	interim := api.JobFailureTarget
	if r.end == api.JobComplete {
		interim = api.JobSuccessCriteriaMet
	}
	if r.end != 0 && !r.status.Conditions.Any(interim) {
		r.status.Conditions, r.status.Reason, r.unwritten = r.status.Conditions|interim, r.reason, true
	}
}

// release stands for removeTrackingFinalizerFromPods. It takes from held those that it freed.
func (c *syncer) release(pods []*api.Pod, held map[api.UID]bool) (err error) {
	for _, pod := range pods {
		c.memory.released[pod.UID] = true
	}
	for i, reply := range c.worker.CallEach(len(pods), func(i int) api.Request { return removeFinalizer(pods[i]) }) {
		if reply.Err != nil {
			delete(c.memory.released, pods[i].UID)
		}
		if controller.IgnoreGone(reply.Err) == nil {
			delete(held, pods[i].UID)
		} else {
			err = reply.Err
		}
	}
	return err
}

func removeFinalizer(pod *api.Pod) api.Request {
	return api.PatchOf(&pod.Meta, api.RemoveFinalizer(api.JobTrackingFinalizer))
}

func (c *syncer) writeStatus() error {
	updated := api.Copy(c.job)
	updated.Status = c.status
	written, err := c.worker.Call(api.Update(updated))
	if err == nil {
		c.job, c.unwritten = api.As[*api.Job](written), false
	}
	return err
}
