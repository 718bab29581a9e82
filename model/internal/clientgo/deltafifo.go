package clientgo

import (
	"slices"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/sim"
)

// deltaFIFO stands for cache.DeltaFIFO, today's or that of May 2015. A key keeps
// its first place in the queue, and a pop takes all of its deltas.
type deltaFIFO struct {
	queueBase
	of2015 bool
	// compress, unless nil, rewrites a key's deltas after each append, as 2015's
	// DeltaCompressor did. An empty result drops the key. No caller upstream
	// used one, so no setting selects one.
	compress func([]Delta) []Delta

	order line[*api.Key] // exactly the keys with deltas
	items api.Table[[]Delta]
}

func (q *deltaFIFO) Len() int { return q.order.len() }

func (q *deltaFIFO) queued(key *api.Key) bool { return len(q.items.Get(key)) > 0 }

func (q *deltaFIFO) Push(d Delta) {
	q.populated = true
	if d.Type == Deleted && !q.of2015 && q.known.Get(d.Key) == nil && !q.queued(d.Key) {
		return
	}
	q.append(d)
}

func (q *deltaFIFO) append(d Delta) {
	list := q.items.At(d.Key)
	n := len(*list)
	if n == 0 {
		q.order.push(d.Key)
	}
	if !q.of2015 && n > 0 && d.Type == Deleted && (*list)[n-1].Type == Deleted {
		// dedupDeltas: of two deletes, the older stays unless it is a tombstone.
		if (*list)[n-1].Tombstone {
			(*list)[n-1] = d
		}
		return
	}
	*list = append(*list, d)
	if q.compress == nil {
		return
	}
	*list = q.compress(*list)
	if len(*list) == 0 {
		i := q.order.head + slices.Index(q.order.all(), d.Key)
		q.order.items = slices.Delete(q.order.items, i, i+1)
	}
}

func (q *deltaFIFO) Replace(items []api.Object, cause sim.EventID) {
	kind := Replaced
	if q.of2015 {
		kind = Sync
	}
	for _, o := range items {
		q.append(Delta{Type: kind, Key: o.Metadata().Key, Object: o, Cause: cause})
	}
	listed := keysOf(items)
	var gone []Delta
	if q.of2015 {
		// Only keys in the cache are examined, so one that is merely queued stays.
		gone = q.missing(cause, func(key *api.Key) bool {
			list := q.items.Get(key)
			return listed.Get(key) || (len(list) > 0 && list[len(list)-1].Type == Deleted)
		})
	} else {
		for _, key := range q.order.all() {
			if list := q.items.Get(key); !listed.Get(key) {
				gone = append(gone, q.tombstone(key, list[len(list)-1].Object, cause))
			}
		}
		gone = append(gone, q.missing(cause, func(key *api.Key) bool { return listed.Get(key) || q.queued(key) })...)
	}
	for _, d := range q.inMapOrder(gone) {
		q.append(d)
	}
	q.listed(len(items) + len(gone))
}

func (q *deltaFIFO) Resync() {
	for _, o := range q.known.Values() {
		if o != nil && !q.queued(o.Metadata().Key) {
			q.append(Delta{Type: Sync, Key: o.Metadata().Key, Object: o})
		}
	}
}

func (q *deltaFIFO) Pop() []Delta {
	list := q.items.At(q.order.pop())
	deltas := *list
	*list = nil
	q.popped()
	return deltas
}

func (q *deltaFIFO) AddIfNotPresent(deltas []Delta) {
	if key := deltas[0].Key; !q.queued(key) {
		q.order.push(key)
		*q.items.At(key) = deltas
	}
}
