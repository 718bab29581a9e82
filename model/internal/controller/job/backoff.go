package job

import (
	"time"

	"example.com/simrun/model/internal/apiserver/api"
)

// After a failure no pod is made for firstBackoff, and after each further one for twice as long.
const firstBackoff, longestBackoff = 10 * time.Second, 10 * time.Minute

// backoff stands for backoffRecord.
type backoff struct {
	// failures counts those since the last success. last is the time of the latest, if there is one.
	failures int
	last     time.Duration
}

// after takes in the pods that have newly ended. It stands for newBackoffRecord.
func (b backoff) after(succeeded, failed []*api.Pod, stamp func(time.Duration) time.Duration) backoff {
	lastSuccess := api.LongAgo
	for _, pod := range succeeded {
		b, lastSuccess = backoff{}, max(lastSuccess, stamp(finishedAt(pod)))
	}
	var latest time.Duration
	for _, pod := range failed {
		if at := stamp(finishedAt(pod)); at > lastSuccess {
			latest = max(latest, at)
			b = backoff{b.failures + 1, latest}
		}
	}
	return b
}

// remaining is how long new pods must still wait. It is not positive if they need not.
func (b backoff) remaining(now time.Duration) time.Duration {
	if b.failures == 0 {
		return 0
	}
	const doublingsPastLongest = 6
	return b.last + min(firstBackoff<<min(b.failures-1, doublingsPastLongest), longestBackoff) - now
}

// finishedAt stands for getFinishedTime. As there, the ends of sidecars count even if another
// container has none.
func finishedAt(pod *api.Pod) time.Duration {
	var last time.Duration
	for _, sidecars := range [...]bool{false, true} {
		for i := range pod.Template.Containers {
			role, status := pod.Template.Containers[i].Role, pod.Status.Container(i)
			if role == api.Init || (role == api.Sidecar) != sidecars {
				continue
			}
			if status.State != api.ContainerTerminated || status.FinishedAt == 0 {
				last = 0
				break
			}
			last = max(last, status.FinishedAt)
		}
	}
	switch {
	case last != 0:
		return last
	case pod.Status.UnreadySince != 0:
		return pod.Status.UnreadySince
	case pod.Deleting():
		return pod.Deletion.At
	}
	return pod.Created
}
