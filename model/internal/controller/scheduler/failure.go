package scheduler

import (
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/controller"
)

// These bound the back-off after a bind has failed.
const (
	firstRetry   = time.Second
	longestRetry = 10 * time.Second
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
