package clientgo

import (
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// DeltaType says what a Delta reports.
type DeltaType uint8

// The types of delta.
const (
	Added DeltaType = iota
	Updated
	Deleted
	Replaced // seen in a list
	Sync     // replayed from the cache or, in 2015, seen in a list
)

// Delta is one entry of a Queue.
type Delta struct {
	Type DeltaType
	// Tombstone marks a Deleted that was inferred from a list, upstream's
	// DeletedFinalStateUnknown. Its Object may be stale, or nil.
	Tombstone bool
	Cause     sim.EventID
	Key       *api.Key
	Object    api.Object
}

// Known is the store downstream of a queue: upstream's KnownObjects.
type Known interface {
	// Get returns the object, or nil.
	Get(*api.Key) api.Object
	// Values lists the objects, perhaps with nils between.
	Values() []api.Object
}

// Queue lies between a reflector and its consumer.
type Queue interface {
	// Push queues an Added, Updated or Deleted from a watch.
	Push(Delta)
	// Replace queues a list, with a tombstone for what is missing from it.
	Replace(items []api.Object, cause sim.EventID)
	// Resync queues a Sync for each known object that has nothing queued.
	Resync()
	// Pop takes the next deltas, oldest first. They are all of one key, but for an
	// atomic queue's list or resync, and are valid until the next Pop.
	// The queue must not be empty.
	Pop() []Delta
	// AddIfNotPresent puts popped deltas back, unless their key is queued.
	AddIfNotPresent([]Delta)
	Len() int
	// HasSynced reports whether the first list has been popped whole.
	HasSynced() bool
}

// NewQueue returns the queue that the settings select. shuffle, unless nil,
// orders the tombstones that upstream makes by ranging over a map.
func NewQueue(kind spec.Queue, tombstone spec.Tombstone, known Known, shuffle func([]Delta)) Queue {
	base := queueBase{known: known, keyOnly: tombstone == spec.TombstoneKeyOnly, shuffle: shuffle}
	switch kind {
	case spec.QueueAtomicFIFO:
		return &atomicFIFO{realFIFO: realFIFO{queueBase: base}}
	case spec.QueueRealFIFO:
		return &realFIFO{queueBase: base}
	}
	return &deltaFIFO{queueBase: base, of2015: kind == spec.QueueDeltaFIFO2015}
}

// queueBase is what the queues have in common.
type queueBase struct {
	known   Known
	keyOnly bool
	shuffle func([]Delta)

	populated bool
	initial   int // pops still to come before the first list is through
}

func (q *queueBase) HasSynced() bool { return q.populated && q.initial == 0 }

func (q *queueBase) popped() { q.initial = max(q.initial-1, 0) }

func (q *queueBase) listed(pops int) {
	if !q.populated {
		q.populated, q.initial = true, pops
	}
}

func (q *queueBase) tombstone(key *api.Key, last api.Object, cause sim.EventID) Delta {
	if q.keyOnly {
		last = nil
	}
	return Delta{Type: Deleted, Tombstone: true, Key: key, Object: last, Cause: cause}
}

// missing makes a tombstone for each known object that is not skipped.
func (q *queueBase) missing(cause sim.EventID, skip func(*api.Key) bool) []Delta {
	var gone []Delta
	for _, o := range q.known.Values() {
		if o != nil && !skip(o.Metadata().Key) {
			gone = append(gone, q.tombstone(o.Metadata().Key, o, cause))
		}
	}
	return gone
}

func (q *queueBase) inMapOrder(deltas []Delta) []Delta {
	if q.shuffle != nil {
		q.shuffle(deltas)
	}
	return deltas
}

func keysOf(items []api.Object) (set api.Table[bool]) {
	for _, o := range items {
		*set.At(o.Metadata().Key) = true
	}
	return set
}

// line is a first-in, first-out list that reuses its memory.
type line[T any] struct {
	items []T
	head  int
}

func (l *line[T]) len() int { return len(l.items) - l.head }

func (l *line[T]) all() []T { return l.items[l.head:] }

func (l *line[T]) push(item T) {
	if l.head > 0 && l.head >= len(l.items)/2 && len(l.items) == cap(l.items) {
		l.items, l.head = l.items[:copy(l.items, l.all())], 0
	}
	if l.items == nil {
		l.items = make([]T, 0, 4)
	}
	l.items = append(l.items, item)
}

func (l *line[T]) pop() T {
	item := l.items[l.head]
	l.head++
	if l.head == len(l.items) {
		l.items, l.head = l.items[:0], 0
	}
	return item
}
