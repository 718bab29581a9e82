package clientgo

import (
	"slices"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/sim"
)

// realFIFO stands for cache.RealFIFO as of 1.34: every delta in order of
// arrival, one a pop. It leaves out batches, which change no order.
type realFIFO struct {
	queueBase
	deltas line[Delta]
	last   [1]Delta
}

func (q *realFIFO) Len() int { return q.deltas.len() }

func (q *realFIFO) Push(d Delta) {
	q.populated = true
	q.deltas.push(d)
}

func (q *realFIFO) Replace(items []api.Object, cause sim.EventID) {
	listed := keysOf(items)
	var newest api.Table[Delta]
	var queued []*api.Key
	for _, d := range q.deltas.all() {
		if newest.Get(d.Key).Key == nil {
			queued = append(queued, d.Key)
		}
		*newest.At(d.Key) = d
	}
	for _, key := range queued {
		if d := newest.Get(key); !listed.Get(key) && d.Type != Deleted {
			q.deltas.push(q.tombstone(key, d.Object, cause))
		}
	}
	gone := q.missing(cause, func(key *api.Key) bool { return listed.Get(key) || newest.Get(key).Key != nil })
	for _, d := range q.inMapOrder(gone) {
		q.deltas.push(d)
	}
	q.deltas.items = slices.Grow(q.deltas.items, len(items))
	for _, o := range items {
		q.deltas.push(Delta{Type: Replaced, Key: o.Metadata().Key, Object: o, Cause: cause})
	}
	q.listed(q.deltas.len())
}

func (q *realFIFO) queuedKeys() (set api.Table[bool]) {
	for _, d := range q.deltas.all() {
		*set.At(d.Key) = true
	}
	return set
}

func (q *realFIFO) Resync() {
	queued := q.queuedKeys()
	for _, o := range q.known.Values() {
		if o != nil && !queued.Get(o.Metadata().Key) {
			q.deltas.push(Delta{Type: Sync, Key: o.Metadata().Key, Object: o})
		}
	}
}

func (q *realFIFO) Pop() []Delta {
	q.last[0] = q.deltas.pop()
	q.popped()
	return q.last[:]
}

func (q *realFIFO) AddIfNotPresent(deltas []Delta) {
	if queued := q.queuedKeys(); !queued.Get(deltas[0].Key) {
		q.deltas.push(deltas[0])
	}
}
