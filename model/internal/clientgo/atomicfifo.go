package clientgo

import (
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/sim"
)

// atomicFIFO stands for cache.RealFIFO with AtomicEvents. A list or a resync is one
// entry, which is compared with the cache only when it is popped, and is popped whole.
type atomicFIFO struct {
	realFIFO
	// lists has the items of each Replaced entry in the queue.
	lists line[[]api.Object]
}

func (q *atomicFIFO) Replace(items []api.Object, cause sim.EventID) {
	q.lists.push(items)
	q.deltas.push(Delta{Type: Replaced, Cause: cause})
	q.listed(q.deltas.len())
}

func (q *atomicFIFO) Resync() { q.deltas.push(Delta{Type: Sync}) }

func (q *atomicFIFO) Pop() []Delta {
	popped := q.realFIFO.Pop()
	entry := popped[0]
	if entry.Key != nil {
		return popped
	}
	var deltas []Delta
	items := q.known.Values()
	if entry.Type == Replaced {
		items = q.lists.pop()
		listed := keysOf(items)
		deltas = q.inMapOrder(q.missing(entry.Cause, listed.Get))
	}
	for _, o := range items {
		if o != nil {
			deltas = append(deltas, Delta{Type: entry.Type, Key: o.Metadata().Key, Object: o, Cause: entry.Cause})
		}
	}
	return deltas
}
