// Package job models the Job controller.
package job

import (
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/clientgo"
	"example.com/simrun/model/internal/controller"
	"example.com/simrun/scenarios/spec"
)

const (
	workers = 5
	// batchPeriod is how long a change to a pod or to a Job's status waits for its sync.
	batchPeriod = time.Second
	// A sync that fails is retried after firstRetry, and then twice as long each time.
	firstRetry, longestRetry = time.Second, time.Minute
)

// Definition describes the controller.
var Definition = &controller.Definition{
	Name:   spec.JobController,
	Keeps:  []spec.Kind{spec.KindJob},
	Makes:  []spec.Kind{spec.KindPod},
	Settle: settle,
	Install: func(host *controller.Host) controller.Starter {
		return func(settled bool) controller.Controller { return start(host, settled) }
	},
}

// jobController stands for job.Controller. Its queue serves as the orphan queue too, for
// the keys of pods. This file has its handlers.
type jobController struct {
	controller.Loop
	jobs, podCache *clientgo.Informer
	pods           controller.OwnerIndex[*api.Pod]
	expectations   controller.Expectations
	memories       api.Table[*memory]
}

// memory is what the controller knows of a Job's name beyond its caches. A restart loses it.
type memory struct {
	backoff backoff
	// released has the pods whose finalizer it has removed, and has yet to see gone.
	released map[api.UID]bool
	// finished is the UID of a Job that it has finished, and has yet to see so.
	finished api.UID
}

func start(host *controller.Host, settled bool) *jobController {
	c := &jobController{}
	c.Init(host, workers, 0, func(w *controller.Worker) controller.Syncer { return &syncer{jobController: c, worker: w} })
	c.Queue.SetBackoff(firstRetry, longestRetry)
	c.expectations = controller.NewExpectations(c.Thread, host.Config)
	c.jobs = c.Watch(spec.KindJob, c.jobChanged)
	c.podCache = c.Watch(spec.KindPod, c.podChanged)
	c.AwaitOwnWrites(c.podCache, c.jobs)
	c.Run(settled, host.Config.CacheSync)
	return c
}

func (c *jobController) memoryOf(key *api.Key) *memory {
	slot := c.memories.At(key)
	if *slot == nil {
		*slot = &memory{released: map[api.UID]bool{}}
	}
	return *slot
}

func (c *jobController) enqueueBatched(key *api.Key) { c.Queue.AddAfter(key, batchPeriod) }

// jobChanged stands for addJob, updateJob and deleteJob.
func (c *jobController) jobChanged(n *clientgo.Notification) {
	old, job := api.As[*api.Job](n.Old), api.As[*api.Job](n.New)
	switch {
	case job == nil:
		c.Queue.Add(n.Key)
		c.ForgetWrites(n)
		c.expectations.Clear(n.Key)
		c.memoryOf(n.Key).backoff = backoff{}
		if old != nil {
			c.enqueueTracked(old)
		}
	case n.Settled:
		if job.Spec.ActiveDeadline > 0 {
			c.Queue.AddAfter(n.Key, job.Spec.ActiveDeadline)
		}
		if job.Status.Active == 0 {
			c.Queue.Add(n.Key)
		}
	case old == nil:
		c.Queue.Add(n.Key)
	case job.Finished():
		c.enqueueTracked(job)
	case job.Generation == old.Generation:
		c.enqueueBatched(n.Key)
	default:
		c.Queue.Add(n.Key)
	}
}

// enqueueTracked queues the pods that a Job which is over still holds.
func (c *jobController) enqueueTracked(job *api.Job) {
	for _, pod := range c.pods.Of(job.UID) {
		if pod.Has(api.JobTrackingFinalizer) {
			c.Queue.Add(pod.Key)
		}
	}
}

// podChanged stands for addPod, updatePod and deletePod.
func (c *jobController) podChanged(n *clientgo.Notification) {
	c.pods.Update(n)
	pod := api.As[*api.Pod](controller.Subject(n))
	if pod == nil {
		return
	}
	tracked := pod.Has(api.JobTrackingFinalizer)
	job := controller.Resolve[*api.Job](c.jobs, pod)
	over := controller.Leaving(n) && (job == nil || job.Finished())
	if tracked && (over || pod.Controller().Key == nil) {
		c.Queue.Add(pod.Key)
	}
	if over {
		return
	}
	controller.Route(c.jobs, n, c.enqueueBatched)
	if job == nil {
		return
	}
	c.expectations.Observe(job.Key, n)
	if !tracked || n.New == nil {
		delete(c.memoryOf(job.Key).released, pod.UID)
	}
}

// abandoned stands for handleSingleOrphanPod. It reports whether a pod has a finalizer
// that no Job's sync will remove.
func (c *jobController) abandoned(pod *api.Pod) bool {
	if owner := pod.Controller().Key; owner != nil && owner.Kind != spec.KindJob {
		return false
	}
	job := controller.Resolve[*api.Job](c.jobs, pod)
	return pod.Has(api.JobTrackingFinalizer) && (job == nil || job.Finished())
}
