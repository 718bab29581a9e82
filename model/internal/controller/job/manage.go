package job

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/labels"

	"example.com/simrun/model/internal/annotate"
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/controller"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// mostPerSync caps the creations or deletions of one sync.
const mostPerSync = 500

// manage stands for manageJob. A sync creates pods or deletes them, never both.
func (c *syncer) manage() error {
	job, want := c.job.Spec, c.wanted()
	victims := c.victims(len(c.active) - want)
	if !job.Suspend {
		victims = victims[:min(len(victims), mostPerSync)]
	}
	if len(victims) > 0 {
		c.decide(-len(victims))
		return c.dismiss(victims)
	}
	missing := want - len(c.active)
	if job.ReplaceOnlyFailed {
		missing -= c.status.Terminating
	}
	if missing <= 0 {
		return nil
	}
	if wait := c.backoff.remaining(c.now()); wait > 0 {
		c.Queue.AddAfter(c.job.Key, max(wait, batchPeriod))
		return nil
	}
	return c.createPods(min(missing, mostPerSync))
}

// wanted is how many pods should be active.
func (r *reading) wanted() int {
	switch job := r.job.Spec; {
	case job.Suspend:
		return 0
	case job.Completions != nil:
		return max(min(*job.Completions-r.succeeded, job.Parallelism), 0)
	case r.succeeded > 0:
		return len(r.active)
	default:
		return job.Parallelism
	}
}

// victims stands for activePodsForRemoval: every pod with a stray or doubled index, and
// then the least advanced until there are at least so many.
func (c *syncer) victims(least int) (victims []*api.Pod) {
	left := slices.Clone(c.active)
	if c.job.Spec.Indexed {
		slices.SortStableFunc(left, func(a, b *api.Pod) int { return c.lessAdvanced(b, a) })
		taken := map[int]bool{}
		left = slices.DeleteFunc(left, func(pod *api.Pod) bool {
			index := api.CompletionIndex(pod)
			spare := taken[index] || !c.counts(pod)
			taken[index] = true
			if spare {
				victims = append(victims, pod)
			}
			return spare
		})
	}
	if len(victims) >= least {
		return victims
	}
	timing.Shuffle(c.worker.Thread, left)
	slices.SortStableFunc(left, c.lessAdvanced)
	return append(victims, left[:least-len(victims)]...)
}

// lessAdvanced stands for ActivePods.Less.
func (c *syncer) lessAdvanced(a, b *api.Pod) int {
	return cmp.Or(
		number(a.Node != "")-number(b.Node != ""),
		cmp.Compare(a.Status.Phase, b.Status.Phase),
		number(a.Status.Ready())-number(b.Status.Ready()),
		cmp.Compare(c.stamp(b.Status.ReadySince), c.stamp(a.Status.ReadySince)),
		cmp.Compare(b.Status.Restarts(), a.Status.Restarts()),
		cmp.Compare(c.stamp(b.Created), c.stamp(a.Created)))
}

func (c *syncer) createPods(count int) error {
	job := c.job
	prototype := newPod(job, nil)
	var indexes []int
	if job.Spec.Indexed {
		indexes = c.pendingIndexes(count)
		count = len(indexes)
	}
	c.decide(count)
	c.expectations.Set(job.Key, count, 0)
	missed, err := c.worker.SlowStart(count, func(i int) api.Request {
		if job.Spec.Indexed {
			return controller.BasedOn(job, api.Create(indexedPod(c.Store(), job, indexes[i])))
		}
		return controller.BasedOn(job, api.Generate(spec.Pods, api.Copy(prototype)))
	})
	c.expectations.Lower(job.Key, missed, 0)
	c.status.Active += count - missed
	return err
}

// newPod makes a pod that has no name yet.
func newPod(job *api.Job, added labels.Set) *api.Pod {
	pod := controller.NewPod(&job.Meta, job.Spec.Template, labels.Merge(job.PodLabels(), added))
	pod.Hold(api.JobTrackingFinalizer)
	return pod
}

func indexedPod(store *api.Store, job *api.Job, index int) *api.Pod {
	text := strconv.Itoa(index)
	pod := newPod(job, labels.Set{api.CompletionIndexLabel: text})
	pod.Key = store.GenerateKey(spec.Ref{Kind: spec.KindPod, Namespace: job.Key.Namespace, Name: job.Key.Name + "-" + text + "-"})
	return pod
}

// pendingIndexes stands for firstPendingIndexes.
func (r *reading) pendingIndexes(count int) (pending []int) {
	busy := map[int]bool{}
	for _, pod := range r.claimed {
		if pod.Active() || (r.job.Spec.ReplaceOnlyFailed && terminating(pod)) {
			busy[api.CompletionIndex(pod)] = true
		}
	}
	done := r.status.CompletedIndexes
	for index := 0; index < *r.job.Spec.Completions && len(pending) < count; index++ {
		switch {
		case len(done) > 0 && done[0] == index:
			done = done[1:]
		case !busy[index]:
			pending = append(pending, index)
		}
	}
	return pending
}

// dismiss stands for deleteJobPods. The pods lose their finalizer first, so as not to count as failed.
func (c *syncer) dismiss(victims []*api.Pod) error {
	key := c.job.Key
	c.expectations.Set(key, 0, len(victims))
	var freed []*api.Pod
	var patchErr error
	for i, reply := range c.worker.CallEach(len(victims), func(i int) api.Request { return removeFinalizer(victims[i]) }) {
		if reply.Err == nil {
			freed = append(freed, victims[i])
			continue
		}
		c.expectations.Lower(key, 0, 1)
		if controller.IgnoreGone(reply.Err) == nil {
			c.noteDeleted(victims[i])
		} else {
			patchErr = reply.Err
		}
	}
	missed, err := c.deletePods(freed)
	c.expectations.Lower(key, 0, missed)
	return cmp.Or(patchErr, err)
}

// stopAll stands for deleteActivePods. The end is put off while a pod may be left, or on its way.
func (c *syncer) stopAll() error {
	c.decide(-len(c.active))
	_, err := c.deletePods(c.active)
	if err != nil || !c.satisfied {
		c.end = 0
	}
	return err
}

// deletePods deletes in parallel. missed counts the deletes that no watch will tell of.
func (c *syncer) deletePods(pods []*api.Pod) (missed int, err error) {
	for i, reply := range c.worker.CallEach(len(pods), func(i int) api.Request { return controller.DeletePod(c.job, pods[i]) }) {
		missed += number(reply.Err != nil)
		if reply.Err == nil || errors.Is(reply.Err, api.ErrNotFound) {
			c.noteDeleted(pods[i])
		} else {
			err = reply.Err
		}
	}
	return missed, err
}

func (r *reading) noteDeleted(pod *api.Pod) {
	r.status.Active--
	r.status.Terminating++
	r.status.Ready -= number(pod.Status.Ready())
}

// decide tells the trace of so many more pods, or so many fewer.
func (c *syncer) decide(change int) {
	if key := c.job.Key; change != 0 {
		sim.Emit(c.Thread, sim.Kind(spec.ControllerDecided), key.Path, decisionNote{key, len(c.active), c.succeeded, c.failed, change})
	}
}

type decisionNote struct {
	key                               *api.Key
	active, succeeded, failed, change int
}

func (n decisionNote) String() string {
	plan := fmt.Sprintf("create %d", n.change)
	if n.change < 0 {
		plan = fmt.Sprintf("delete %d", -n.change)
	}
	return fmt.Sprintf("counts %s of %s, %d succeeded and %d failed, and decides to %s",
		annotate.Count(n.active, "active pod"), n.key.Path, n.succeeded, n.failed, plan)
}
