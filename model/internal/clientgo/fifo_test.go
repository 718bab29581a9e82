package clientgo

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// bench is a queue and the cache that it feeds. Objects are written as a letter
// and a version, such as a1.
type bench struct {
	Queue
	store *api.Store
	known api.Table[api.Object]
}

func newBench(kind spec.Queue, tombstone spec.Tombstone) *bench {
	b := &bench{store: api.NewStore(sim.New(sim.Seed(1), nil), false)}
	b.Queue = NewQueue(kind, tombstone, &b.known, nil)
	for _, name := range names {
		keyOf(b.store, name) // so that the cache lists them in this order
	}
	return b
}

var (
	names     = []string{"a", "b", "c", "d"}
	typeNames = [...]string{Added: "Added", Updated: "Updated", Deleted: "Deleted", Replaced: "Replaced", Sync: "Sync"}
)

func keyOf(store *api.Store, name string) *api.Key {
	return store.Key(spec.Ref{Kind: spec.KindPod, Name: name})
}

func (b *bench) object(text string) *api.Pod {
	version, _ := strconv.Atoi(text[1:])
	return &api.Pod{Meta: api.Meta{Key: keyOf(b.store, text[:1]), Version: api.Version(version)}}
}

func (b *bench) push(kind DeltaType, object string) {
	o := b.object(object)
	b.Push(Delta{Type: kind, Key: o.Key, Object: o})
}

func (b *bench) replace(objects []string) {
	var items []api.Object
	for _, o := range objects {
		items = append(items, b.object(o))
	}
	b.Replace(items, 0)
}

// consume applies deltas to the cache, and describes them. † marks a tombstone.
func (b *bench) consume(deltas []Delta) string {
	var parts []string
	for _, d := range deltas {
		text := d.Key.Name
		if d.Object != nil {
			text += fmt.Sprint(d.Object.Metadata().Version)
		}
		if d.Tombstone {
			text = "†" + text
		}
		if *b.known.At(d.Key) = d.Object; d.Type == Deleted {
			*b.known.At(d.Key) = nil
		}
		parts = append(parts, typeNames[d.Type]+" "+text)
	}
	return strings.Join(parts, ", ")
}

// play runs a script and then drains the queue. It describes each pop, and each
// answer to Synced?, with bars between.
func (b *bench) play(script string) string {
	var out []string
	var held []Delta
	for step := range strings.SplitSeq(script, "; ") {
		words := strings.Fields(step)
		switch words[0] {
		case "Known":
			*b.known.At(b.object(words[1]).Key) = b.object(words[1])
		case "Add", "Update", "Delete":
			b.push(map[string]DeltaType{"Add": Added, "Update": Updated, "Delete": Deleted}[words[0]], words[1])
		case "Replace":
			b.replace(words[1:])
		case "Resync":
			b.Resync()
		case "Pop":
			out = append(out, b.consume(b.Pop()))
		case "Hold": // a pop whose deltas do not reach the cache
			held = slices.Clone(b.Pop())
		case "Requeue":
			b.AddIfNotPresent(held)
		case "Synced?":
			out = append(out, fmt.Sprint(b.HasSynced()))
		default:
			panic("unknown step " + step)
		}
	}
	for b.Len() > 0 {
		out = append(out, b.consume(b.Pop()))
	}
	return strings.Join(out, " | ")
}

// Each sequence tells two queues apart, or shows a rule that all three keep. A
// number is that of the upstream change.
func TestSequences(t *testing.T) {
	for _, c := range []struct{ name, script, of2015, deltaFIFO, realFIFO string }{
		{"14881: a real delete replaces a tombstone", "Known a1; Replace; Delete a2",
			"Deleted †a1, Deleted a2", "Deleted a2", "Deleted †a1 | Deleted a2"},
		{"of two real deletes the older stays", "Known a1; Delete a2; Delete a3",
			"Deleted a2, Deleted a3", "Deleted a2", "Deleted a2 | Deleted a3"},
		{"a delete of an unknown key", "Delete a1",
			"Deleted a1", "", "Deleted a1"},
		{"27435: a delete of a key that is only queued", "Add a1; Delete a2",
			"Added a1, Deleted a2", "Added a1, Deleted a2", "Added a1 | Deleted a2"},
		{"20269: synced once the first list is popped", "Synced?; Replace a1 b1; Pop; Synced?; Pop; Synced?",
			"false | Sync a1 | false | Sync b1 | true",
			"false | Replaced a1 | false | Replaced b1 | true",
			"false | Replaced a1 | false | Replaced b1 | true"},
		{"75399f68c: the first list's tombstones count too", "Known a1; Replace b1; Pop; Synced?; Pop; Synced?",
			"Sync b1 | false | Deleted †a1 | true",
			"Replaced b1 | false | Deleted †a1 | true",
			"Deleted †a1 | false | Replaced b1 | true"},
		{"26082: a resync resurrects nothing", "Known a1; Delete a2; Resync",
			"Deleted a2", "Deleted a2", "Deleted a2"},
		{"32125: a resync rolls nothing back", "Known a1; Known b1; Update a2; Resync",
			"Updated a2 | Sync b1", "Updated a2 | Sync b1", "Updated a2 | Sync b1"},
		{"83911: a list brings back a deleted name", "Known a1; Delete a2; Replace a3",
			"Deleted a2, Sync a3", "Deleted a2, Replaced a3", "Deleted a2 | Replaced a3"},
		{"86015: a list is not a resync", "Known a1; Replace a2",
			"Sync a2", "Replaced a2", "Replaced a2"},
		{"115620: a key that is only queued gets a tombstone", "Add a1; Replace",
			"Added a1", "Added a1, Deleted †a1", "Added a1 | Deleted †a1"},
		{"115620: a tombstone holds the newest version", "Known a1; Delete a2; Add a3; Replace",
			"Deleted a2, Added a3, Deleted †a1", "Deleted a2, Added a3, Deleted †a3", "Deleted a2 | Added a3 | Deleted †a3"},
		{"115620: two lists make one tombstone", "Add a1; Replace; Replace",
			"Added a1", "Added a1, Deleted †a1", "Added a1 | Deleted †a1"},
		{"a queued delete needs no tombstone", "Known a1; Delete a2; Replace",
			"Deleted a2", "Deleted a2", "Deleted a2"},
		{"129568: order across keys", "Add a1; Add b1; Update a2",
			"Added a1, Updated a2 | Added b1", "Added a1, Updated a2 | Added b1", "Added a1 | Added b1 | Updated a2"},
		{"a retry goes to the back", "Add a1; Add b1; Hold; Requeue",
			"Added b1 | Added a1", "Added b1 | Added a1", "Added b1 | Added a1"},
		{"a retry gives way to news", "Add a1; Hold; Update a2; Requeue",
			"Updated a2", "Updated a2", "Updated a2"},
	} {
		for kind, want := range map[spec.Queue]string{
			spec.QueueDeltaFIFO2015: c.of2015, spec.QueueDeltaFIFO: c.deltaFIFO, spec.QueueRealFIFO: c.realFIFO,
		} {
			if got := newBench(kind, spec.TombstoneLastKnown).play(c.script); got != want {
				t.Errorf("%s, on %s: %s\n got %s\nwant %s", c.name, kind, c.script, got, want)
			}
		}
	}
}

// Before #8822 a tombstone held only a key. A delete from a watch always has
// its object.
func TestTombstones(t *testing.T) {
	for _, kind := range []spec.Queue{spec.QueueDeltaFIFO2015, spec.QueueDeltaFIFO, spec.QueueRealFIFO} {
		for tombstone, want := range map[spec.Tombstone]string{
			spec.TombstoneKeyOnly: "Deleted b2 | Deleted †a", spec.TombstoneLastKnown: "Deleted b2 | Deleted †a1",
		} {
			if got := newBench(kind, tombstone).play("Known a1; Known b1; Delete b2; Replace"); got != want {
				t.Errorf("%s with %s tombstones: got %s, want %s", kind, tombstone, got, want)
			}
		}
	}
}

// The 2015 queue's compressor rewrites a key's deltas after each append. A key
// left with none loses its place.
func TestCompressor(t *testing.T) {
	newestOnly := func(deltas []Delta) []Delta { return deltas[len(deltas)-1:] }
	cancelOut := func(deltas []Delta) []Delta {
		if deltas[0].Type == Added && deltas[len(deltas)-1].Type == Deleted {
			return nil
		}
		return deltas
	}
	for _, c := range []struct {
		compress     func([]Delta) []Delta
		script, want string
	}{
		{newestOnly, "Add a1; Add b1; Update a2; Update a3", "Updated a3 | Added b1"},
		{newestOnly, "Known a1; Update a2; Replace b1", "Deleted †a1 | Sync b1"},
		{cancelOut, "Add a1; Add b1; Add c1; Pop; Delete b2", "Added a1 | Added c1"},
		{cancelOut, "Add a1; Add b1; Delete a2; Add a3", "Added b1 | Added a3"},
		{cancelOut, "Add a1; Add b1; Pop; Delete b2; Add c1", "Added a1 | Added c1"},
	} {
		b := newBench(spec.QueueDeltaFIFO2015, spec.TombstoneLastKnown)
		b.Queue.(*deltaFIFO).compress = c.compress
		if got := b.play(c.script); got != c.want {
			t.Errorf("%s: got %s, want %s", c.script, got, c.want)
		}
	}
}
