package clientgo

import (
	"testing"

	"example.com/simrun/scenarios/spec"
)

// A list is one pop, and is compared with the cache as that is by then.
func TestAtomicQueuePopsAListWhole(t *testing.T) {
	b := newBench(spec.QueueAtomicFIFO, spec.TombstoneLastKnown)
	b.play("Known a1")
	b.push(Added, "b2")
	b.replace([]string{"a3", "c4"})
	b.Resync()
	b.push(Updated, "c5")
	for _, want := range []string{"Added b2", "Deleted †b2, Replaced a3, Replaced c4", "Sync a3, Sync c4", "Updated c5"} {
		if got := b.consume(b.Pop()); got != want {
			t.Errorf("popped %q, want %q", got, want)
		}
	}
}

// Even an empty list has to be popped before the queue has synced.
func TestAtomicQueueSyncsAtThePop(t *testing.T) {
	b := newBench(spec.QueueAtomicFIFO, spec.TombstoneLastKnown)
	b.replace(nil)
	before := b.HasSynced()
	popped := b.Pop()
	if before || len(popped) > 0 || !b.HasSynced() {
		t.Errorf("synced %v before and %v after a pop of %v", before, b.HasSynced(), popped)
	}
}
