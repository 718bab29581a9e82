package clientgo

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
	"pgregory.net/rapid"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// TestMain sets defaults, which the command line overrides.
func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "1000")); err != nil {
		panic(err)
	}
	m.Run()
}

// oracle is one of client-go's queues and its cache. Its objects are strings
// such as a1.
type oracle struct {
	cache.Queue
	known sortedStore
}

// sortedStore lists its keys in order, where client-go leaves that to a map.
type sortedStore struct{ cache.Store }

func (s sortedStore) ListKeys() []string { return slices.Sorted(slices.Values(s.Store.ListKeys())) }

func letterOf(object any) (string, error) { return object.(string)[:1], nil }

func newOracle(kind spec.Queue) *oracle {
	o := &oracle{known: sortedStore{cache.NewStore(letterOf)}}
	if kind == spec.QueueRealFIFO {
		o.Queue = cache.NewRealFIFOWithOptions(cache.RealFIFOOptions{KeyFunction: letterOf, KnownObjects: o.known})
	} else {
		o.Queue = cache.NewDeltaFIFOWithOptions(cache.DeltaFIFOOptions{KeyFunction: letterOf, KnownObjects: o.known, EmitDeltaTypeReplaced: true})
	}
	o.Close() // Pop no longer waits, and all else works as before.
	return o
}

// pop is what bench.consume is for our queues. It is empty if the queue is.
func (o *oracle) pop(t *rapid.T) string {
	var parts []string
	_, err := o.Pop(func(popped any, _ bool) error {
		for _, d := range popped.(cache.Deltas) {
			object, mark, apply := d.Object, "", o.known.Update
			if tombstone, ok := object.(cache.DeletedFinalStateUnknown); ok {
				object, mark = tombstone.Obj, "†"
			}
			if d.Type == cache.Deleted {
				apply = o.known.Delete
			}
			must(t, apply(object))
			parts = append(parts, fmt.Sprintf("%s %s%s", d.Type, mark, object))
		}
		return nil
	})
	if !errors.Is(err, cache.ErrFIFOClosed) {
		must(t, err)
	}
	return strings.Join(parts, ", ")
}

func must(t *rapid.T, err error) {
	if err != nil {
		t.Fatal(err)
	}
}

// fifoPair does everything to both queues.
type fifoPair struct {
	ours    *bench
	theirs  *oracle
	version int
}

func (p *fifoPair) next(name string) string {
	p.version++
	return fmt.Sprint(name, p.version)
}

func (p *fifoPair) some(t *rapid.T, label string) (objects []string) {
	for _, name := range rapid.SliceOfDistinct(rapid.SampledFrom(names), rapid.ID).Draw(t, label) {
		objects = append(objects, p.next(name))
	}
	return objects
}

func (p *fifoPair) push(kind DeltaType, theirs func(any) error) func(*rapid.T) {
	return func(t *rapid.T) {
		object := p.next(rapid.SampledFrom(names).Draw(t, "name"))
		p.ours.push(kind, object)
		must(t, theirs(object))
	}
}

func (p *fifoPair) replace(t *rapid.T) {
	objects := p.some(t, "list")
	items := make([]any, len(objects))
	for i, o := range objects {
		items[i] = o
	}
	p.ours.replace(objects)
	must(t, p.theirs.Replace(items, ""))
}

func (p *fifoPair) resync(t *rapid.T) {
	p.ours.Resync()
	must(t, p.theirs.Resync())
}

func (p *fifoPair) pop(t *rapid.T) {
	got := ""
	if p.ours.Len() > 0 {
		got = p.ours.consume(p.ours.Pop())
	}
	if want := p.theirs.pop(t); got != want {
		t.Fatalf("popped %q, where client-go popped %q", got, want)
	}
	p.compareSynced(t)
}

func (p *fifoPair) compareSynced(t *rapid.T) {
	if got, want := p.ours.HasSynced(), p.theirs.HasSynced(); got != want {
		t.Fatalf("HasSynced is %v, where client-go's is %v", got, want)
	}
}

func (p *fifoPair) drain(t *rapid.T) {
	for range p.ours.Len() + 1 {
		p.pop(t)
	}
}

// Any sequence of operations gives the same deltas, and the same HasSynced, from
// our queues as from client-go's.
func TestQueuesAgainstClientGo(t *testing.T) {
	for _, kind := range []spec.Queue{spec.QueueDeltaFIFO, spec.QueueRealFIFO} {
		t.Run(string(kind), rapid.MakeCheck(func(t *rapid.T) {
			p := &fifoPair{ours: newBench(kind, spec.TombstoneLastKnown), theirs: newOracle(kind)}
			for _, object := range p.some(t, "known") {
				p.ours.play("Known " + object)
				must(t, p.theirs.known.Add(object))
			}
			if rapid.Bool().Draw(t, "lists first") {
				p.replace(t)
			}
			t.Repeat(map[string]func(*rapid.T){
				"add": p.push(Added, p.theirs.Add), "update": p.push(Updated, p.theirs.Update), "delete": p.push(Deleted, p.theirs.Delete),
				"replace": p.replace, "resync": p.resync, "pop": p.pop, "drain": p.drain, "": p.compareSynced,
			})
			p.drain(t)
		}))
	}
}

// workPair does everything to our work queue, on the kernel's time, and to
// client-go's, on that of a synctest bubble.
type workPair struct {
	kernel *sim.Kernel
	store  *api.Store
	ours   *WorkQueue
	theirs workqueue.TypedRateLimitingInterface[*api.Key]
	held   []*api.Key
}

func (p *workPair) key(t *rapid.T) *api.Key {
	return keyOf(p.store, rapid.SampledFrom(names).Draw(t, "name"))
}

func (p *workPair) both(ours, theirs func(*api.Key)) func(*rapid.T) {
	return func(t *rapid.T) {
		key := p.key(t)
		ours(key)
		theirs(key)
	}
}

func span(t *rapid.T, least int) time.Duration {
	unit := rapid.SampledFrom([]time.Duration{time.Millisecond, 100 * time.Millisecond, time.Minute}).Draw(t, "unit")
	return time.Duration(rapid.IntRange(least, 20).Draw(t, "units")) * unit
}

// pass moves both clocks. Its extra microsecond keeps the timers of different
// operations apart, since neither queue promises an order for a tie.
func (p *workPair) pass(d time.Duration) {
	synctest.Wait()
	d += time.Microsecond
	time.Sleep(d)
	synctest.Wait()
	p.kernel.Run(p.kernel.Elapsed()+d, int64(sim.Never))
}

func (p *workPair) addAfter(t *rapid.T) {
	key, delay := p.key(t), span(t, -1)
	p.ours.AddAfter(key, delay)
	p.theirs.AddAfter(key, delay)
}

// flood fails one key often enough to reach the longest delay or empty the bucket.
func (p *workPair) flood(t *rapid.T) {
	key := p.key(t)
	for range rapid.IntRange(1, bucketBurst+10).Draw(t, "failures") {
		p.ours.AddRateLimited(key)
		p.theirs.AddRateLimited(key)
	}
}

func (p *workPair) get(t *rapid.T) {
	if p.ours.Len() == 0 {
		t.Skip("Get would wait")
	}
	got := p.ours.Get()
	if want, _ := p.theirs.Get(); got != want {
		t.Fatalf("got %s, where client-go gave %s", got.Path, want.Path)
	}
	p.held = append(p.held, got)
}

func (p *workPair) done(t *rapid.T) {
	if len(p.held) == 0 {
		t.Skip("no key is being processed")
	}
	i := rapid.IntRange(0, len(p.held)-1).Draw(t, "worker")
	p.ours.Done(p.held[i])
	p.theirs.Done(p.held[i])
	p.held = slices.Delete(p.held, i, i+1)
}

// drain gets and finishes every key, so that the next timer to fire shows.
func (p *workPair) drain(t *rapid.T) {
	for len(p.held) > 0 || p.ours.Len() > 0 {
		if len(p.held) == 0 {
			p.get(t)
		}
		p.done(t)
		p.compare(t)
	}
}

func (p *workPair) compare(t *rapid.T) {
	p.pass(0)
	if got, want := p.ours.Len(), p.theirs.Len(); got != want {
		t.Fatalf("%d keys are queued at %s, where client-go has %d", got, p.kernel.Elapsed(), want)
	}
	for _, name := range names {
		if got, want := p.ours.NumRequeues(keyOf(p.store, name)), p.theirs.NumRequeues(keyOf(p.store, name)); got != want {
			t.Fatalf("%s has %d requeues, where client-go counts %d", name, got, want)
		}
	}
}

// Any sequence of operations makes the same keys ready, at the same times and in
// the same order, as client-go's queue with the default rate limiter.
func TestWorkQueueAgainstClientGo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rapid.SyncTest(t, func(t *rapid.T) {
			k := sim.New(sim.Seed(1), nil)
			p := &workPair{
				kernel: k, store: api.NewStore(k, false), ours: NewWorkQueue(k.Process("controller").Thread(), func() {}),
				theirs: workqueue.NewTypedRateLimitingQueue(workqueue.DefaultTypedControllerRateLimiter[*api.Key]()),
			}
			defer p.theirs.ShutDown()
			t.Repeat(map[string]func(*rapid.T){
				"add": p.both(p.ours.Add, p.theirs.Add), "add after": p.addAfter, "flood": p.flood,
				"add rate-limited": p.both(p.ours.AddRateLimited, p.theirs.AddRateLimited), "forget": p.both(p.ours.Forget, p.theirs.Forget),
				"get": p.get, "done": p.done, "drain": p.drain, "wait": func(t *rapid.T) { p.pass(span(t, 0)) }, "": p.compare,
			})
			p.pass(2 * retryLimit)
			p.compare(t)
			if p.drain(t); !p.ours.Idle() {
				t.Fatal("the queue is not idle, though it is empty and every timer has fired")
			}
		})
	})
}
