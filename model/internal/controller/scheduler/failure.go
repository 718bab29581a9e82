package scheduler

import (
	"errors"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/controller"
	"example.com/simrun/model/internal/timing"
)

// These bound the back-off after a bind has failed.
const (
	firstRetry   = time.Second
	longestRetry = 10 * time.Second
)

// These stand for retry.DefaultBackoff.
const (
	firstResend  = 10 * time.Millisecond
	lastResend   = 250 * time.Millisecond
	resendFactor = 5
)

// failures is the state of handleSchedulingFailure.
type failures struct {
	worker *controller.Worker
	failed api.Table[podFailures]
	// unreported is the pod whose condition the cycle under way has yet to write, or nil.
	unreported *api.Pod
}

type podFailures struct {
	uid api.UID
	// reported is what its condition PodScheduled says. The server's copy is not modelled.
	reported outcome
	// settled is set until a pod that was pending at the start is first tried.
	settled bool
	// retry is its last back-off.
	retry time.Duration
}

func (f *failures) failuresOf(pod *api.Pod) *podFailures {
	p := f.failed.At(pod.Key)
	if p.uid != pod.UID {
		*p = podFailures{uid: pod.UID}
	}
	return p
}

func (s *scheduler) noteUnfit(c *cycle) {
	p := s.failuresOf(c.pod)
	if p.reported != c.outcome && !p.settled {
		s.unreported = c.pod
	}
	*p = podFailures{uid: p.uid, reported: c.outcome}
}

// Act writes why a pod fits nowhere. No other pod is tried meanwhile, so which one takes
// room that comes free depends on timing.
func (s *scheduler) Act(*api.Key) error {
	pod := s.unreported
	s.unreported = nil
	_, err := s.worker.Call(api.PatchOf(&pod.Meta, notScheduled{}))
	if err != nil {
		s.failuresOf(pod).reported = outcome{}
	}
	return nil
}

// bind stands for BindPod. wait is how long after a passing failure it is sent again.
func (s *scheduler) bind(pod *api.Pod, node string, wait time.Duration) {
	thread := s.Workers.Thread()
	s.Client.Call(thread, api.Bind(pod, node), func(_ api.Object, err error) {
		passing := errors.Is(err, api.ErrInjected) || errors.Is(err, api.ErrUnavailable)
		switch {
		case passing && s.Config.BindRetry && wait <= lastResend:
			thread.After(timing.Fixed(wait), func() { s.bind(pod, node, wait*resendFactor) })
		case err != nil && s.placer.placed.Get(pod.Key).pod == pod:
			s.release(pod)
			s.bindFailed(pod, err)
		}
	})
}

// bindFailed has a pod tried again. The older schedulers wrote no condition, and always waited as long.
func (s *scheduler) bindFailed(pod *api.Pod, err error) {
	if controller.IgnoreGone(err) == nil {
		return
	}
	if !s.Config.NodeLifecycle {
		s.Queue.Retry(pod.Key, firstRetry)
		return
	}
	p := s.failuresOf(pod)
	*p = podFailures{uid: p.uid, retry: min(max(2*p.retry, firstRetry), longestRetry)}
	s.Queue.Retry(pod.Key, p.retry)
	s.Client.Call(s.Workers.Thread(), api.PatchOf(&pod.Meta, notScheduled{}), nil)
}

// notScheduled is a write of the condition PodScheduled, which nothing reads.
type notScheduled struct{}

// Apply implements [api.Patch].
func (notScheduled) Apply(api.Object) bool { return true }
