package daemonset

import (
	"time"

	"example.com/simrun/model/internal/apiserver/api"
)

const firstBackoff, longestBackoff = time.Second, 15 * time.Minute

// failedPodsBackoff slows the replacement of a pod that a kubelet keeps rejecting. It stands for
// a flowcontrol.Backoff.
type failedPodsBackoff map[backoffKey]backoffEntry

// backoffKey stands for failedPodsBackoffKey: a new spec starts afresh.
type backoffKey struct {
	set        api.UID
	generation int64
	node       string
}

type backoffEntry struct{ since, delay time.Duration }

// try returns the present delay if it has not run out. Otherwise it begins the next, and returns zero.
func (b failedPodsBackoff) try(ds *api.DaemonSet, node string, now time.Duration) time.Duration {
	key := backoffKey{ds.UID, ds.Status.ObservedGeneration, node}
	switch entry, known := b[key]; {
	case !known || now-entry.since > 2*longestBackoff:
		b[key] = backoffEntry{now, firstBackoff}
	case now-entry.since < entry.delay:
		return entry.delay
	default:
		b[key] = backoffEntry{now, min(2*entry.delay, longestBackoff)}
	}
	return 0
}
