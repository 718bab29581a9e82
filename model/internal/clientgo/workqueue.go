package clientgo

import (
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/sim"
)

// WorkQueue stands for workqueue's rate-limiting queue. A key is queued at most
// once, and is never with two workers at a time.
type WorkQueue struct {
	// Overlaps lets a worker take a key between two adds of one step, and so sync it twice. Set it if a
	// whole list reaches the cache in one step, since upstream's handlers then still hear of one object at a time.
	Overlaps bool

	thread  sim.Thread
	filled  func()
	order   line[*work]
	keys    api.Map[*work]
	limiter rateLimiter
	active  int // keys being processed
	backing int // keys waiting out a retry
}

type work struct {
	key               *api.Key
	dirty, processing bool
	cause             sim.EventID // of the latest Add
	timer             sim.Timer
	due               time.Duration
	retrying          bool
	// overtaken is set if a sync has succeeded since the retry was asked for.
	overtaken bool
	// queuedAt is when it last became dirty, and twice is set if it was added again in that step.
	queuedAt time.Duration
	twice    bool
}

// NewWorkQueue returns an empty queue. filled is called for each key queued.
func NewWorkQueue(t sim.Thread, filled func()) *WorkQueue {
	return &WorkQueue{thread: t, filled: filled, limiter: rateLimiter{clock: t.Kernel()}}
}

func (q *WorkQueue) work(key *api.Key) *work {
	w := q.keys.Get(key)
	if w == nil {
		w = &work{key: key}
		*q.keys.At(key) = w
	}
	return w
}

// Add marks a key as needing a sync.
func (q *WorkQueue) Add(key *api.Key) {
	w := q.work(key)
	w.cause = q.thread.Kernel().Cause()
	now := q.thread.Kernel().Elapsed()
	if w.dirty {
		w.twice = w.twice || (q.Overlaps && !w.processing && w.queuedAt == now)
		return
	}
	w.dirty, w.queuedAt = true, now
	if !w.processing {
		q.order.push(w)
		q.filled()
	}
}

// AddAfter adds a key later. Of several such times, only the earliest counts.
func (q *WorkQueue) AddAfter(key *api.Key, delay time.Duration) {
	if delay <= 0 {
		q.Add(key)
		return
	}
	w, due := q.work(key), q.thread.Kernel().Elapsed()+delay
	if w.timer.Pending() && w.due <= due {
		return
	}
	w.timer.Stop()
	w.due, w.timer = due, q.thread.At(due, func() {
		if w.retrying {
			w.retrying = false
			q.backing--
		}
		q.Add(key)
	})
}

// AddRateLimited adds a key after its retry delay.
func (q *WorkQueue) AddRateLimited(key *api.Key) { q.Retry(key, q.limiter.when(key)) }

// Retry is AddAfter for a key whose sync failed. The delay must be positive.
func (q *WorkQueue) Retry(key *api.Key, delay time.Duration) {
	w := q.work(key)
	if !w.retrying {
		q.backing++
	}
	w.retrying, w.overtaken = true, false
	q.AddAfter(key, delay)
}

// SetBackoff replaces the default retry delays with one that doubles from first up to limit.
func (q *WorkQueue) SetBackoff(first, limit time.Duration) {
	q.limiter.first, q.limiter.limit = first, limit
}

// Forget resets a key's retry delay. A retry that is on its way still comes, but is no longer waited for.
func (q *WorkQueue) Forget(key *api.Key) {
	q.limiter.forget(key)
	if w := q.keys.Get(key); w != nil {
		w.overtaken = true
	}
}

// NumRequeues counts a key's retries since it was last forgotten.
func (q *WorkQueue) NumRequeues(key *api.Key) int { return q.limiter.failures[key] }

// Len counts the keys that are ready for a worker.
func (q *WorkQueue) Len() int { return q.order.len() }

// Get hands the next key to a worker. The queue must not be empty.
func (q *WorkQueue) Get() *api.Key {
	w := q.order.pop()
	w.dirty, w.twice, w.processing = w.twice && q.thread.Pick(timing.Jitter, 2) == 1, false, true
	q.active++
	q.thread.Kernel().Because(w.cause)
	return w.key
}

// Done ends a key's processing, and queues it again if it was added meanwhile.
func (q *WorkQueue) Done(key *api.Key) {
	w := q.work(key)
	w.processing = false
	q.active--
	if w.dirty {
		q.order.push(w)
		q.filled()
	}
}

// Retrying reports whether a key is waiting out a retry.
func (q *WorkQueue) Retrying(key *api.Key) bool {
	w := q.keys.Get(key)
	return w != nil && w.retrying && !w.overtaken
}

// Idle reports whether no key is queued, being processed or waiting out a retry.
func (q *WorkQueue) Idle() bool { return q.order.len() == 0 && q.active == 0 && q.backing == 0 }
