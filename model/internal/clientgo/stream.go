package clientgo

import (
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// Stream is a reflector and the queue that it fills.
type Stream struct {
	Queue     Queue
	reflector Reflector
	// consumer is the thread that pops the queue.
	consumer sim.Thread
	filled   func()
	settled  bool
	// version is that of the latest list or change to have been queued.
	version api.Version
}

// Init prepares a stream. filled is called whenever the queue may have grown.
func (s *Stream) Init(queue spec.Queue, tombstone spec.Tombstone, feed *api.Feed, topic *api.Topic, known Known, filled func()) {
	s.consumer, s.filled = feed.Consumer.Thread(), filled
	s.Queue = NewQueue(queue, tombstone, known, func(d []Delta) { timing.Shuffle(s.consumer, d) })
	s.reflector.Init(feed, topic, s)
}

// Start lists, then watches.
func (s *Stream) Start() { s.reflector.Start() }

// Settle starts the stream as one that has long been running, and returns the
// objects that its consumer should already know.
func (s *Stream) Settle() []api.Object {
	s.settled = true
	return s.reflector.Settle()
}

// HasSynced reports whether the first list has been popped whole.
func (s *Stream) HasSynced() bool { return s.settled || s.Queue.HasSynced() }

// Current reports whether every change so far has been popped.
func (s *Stream) Current() bool { return s.Queue.Len() == 0 && s.reflector.Current() }

// Replace implements [Sink].
func (s *Stream) Replace(items []api.Object) {
	s.version = s.reflector.listedAt
	s.Queue.Replace(items, s.consumer.Kernel().Cause())
	s.filled()
}

// Apply implements [Sink].
func (s *Stream) Apply(change *api.Change) {
	kind, object := Updated, change.New
	if change.Old == nil {
		kind = Added
	} else if change.New == nil {
		kind, object = Deleted, change.Old
	}
	s.version = change.Version
	s.Queue.Push(Delta{Type: kind, Key: change.Key, Object: object, Cause: change.Cause})
	s.filled()
}

// Take makes a popped delta the cause of what follows, and reports a tombstone.
func (s *Stream) Take(d *Delta) {
	s.consumer.Kernel().Because(d.Cause)
	if d.Tombstone {
		sim.Emit(s.consumer, sim.Kind(spec.InformerTombstone), d.Key.Path, tombstoneNote{d.Key, d.Object == nil})
	}
}

type tombstoneNote struct {
	key     *api.Key
	keyOnly bool
}

func (n tombstoneNote) String() string {
	if n.keyOnly {
		return "finds " + n.key.Path + " gone; the tombstone holds only its key"
	}
	return "finds " + n.key.Path + " gone; the tombstone holds its last known state"
}
