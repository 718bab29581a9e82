package api

import (
	"errors"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"example.com/simrun/model/internal/timing"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// reader is one process that follows one pod, which is written once a second.
type reader struct {
	kernel  *sim.Kernel
	server  *Server
	process *sim.Process
	feed    *Feed
	topic   *Topic
	key     *Key

	watch  *Watch
	listed Version
	seen   []Version
	broken error
}

func (r *reader) Changed(c *Change) { r.seen = append(r.seen, c.Version) }
func (r *reader) Broken(err error)  { r.broken = err }

func newReader() *reader {
	k := sim.New(sim.Seed(1), nil)
	r := &reader{kernel: k, server: NewServer(k, timing.New(spec.Modern.Settings())), process: k.Process("reader")}
	pod := newPod(r.server.Store, "web")
	r.server.Store.Seed(pod)
	r.feed, r.topic, r.key = r.server.Client(r.process).Feed("pods"), r.server.Store.Topic(spec.KindPod), pod.Key
	return r
}

func (r *reader) wait() { r.kernel.Run(r.kernel.Elapsed()+time.Second, 1<<20) }

func (r *reader) write(seconds int) {
	for range seconds {
		pod := r.key.current
		clone := pod.Clone()
		r.server.Store.commit(Author{}, clone.Metadata(), pod, clone)
		r.wait()
	}
}

func (r *reader) listAndWatch() {
	r.feed.List(r.topic, func(list List, _ error) {
		r.listed = list.Items[0].Metadata().Version
		r.watch = r.feed.Watch(r.topic, list.Version, r)
	})
}

// logLimit allows for five minutes of writes, and for the log's room to grow.
const logLimit = 1000

// However long a reader is held up, and in whatever way, it sees every change once.
func TestCompactionLosesNothing(t *testing.T) {
	holdUps := map[string]func(r *reader, seconds int){
		"a delayed watch": func(r *reader, seconds int) {
			r.feed.Wire.Pause()
			r.write(seconds)
			r.feed.Wire.Resume()
		},
		"an outage": func(r *reader, seconds int) {
			r.server.SetOutage(true)
			r.write(seconds)
			r.server.SetOutage(false)
			r.broken, r.watch = nil, r.feed.Watch(r.topic, r.watch.Version(), r)
		},
		"a delayed list": func(r *reader, seconds int) {
			r.watch.Stop()
			r.seen = nil
			r.listAndWatch()
			r.feed.Wire.Pause()
			r.wait()
			r.write(seconds)
			r.feed.Wire.Resume()
		},
	}
	rapid.Check(t, func(t *rapid.T) {
		r := newReader()
		r.listAndWatch()
		r.wait()
		for range 2 {
			name := rapid.SampledFrom([]string{"a delayed watch", "an outage", "a delayed list"}).Draw(t, "hold-up")
			holdUps[name](r, rapid.SampledFrom([]int{1, 299, 301, 900}).Draw(t, "seconds"))
			r.write(rapid.IntRange(1, 100).Draw(t, "calm"))
			r.wait()
			if !r.sawEverything() {
				t.Fatalf("after %s, saw %d changes of %d: %v", name, len(r.seen), r.server.Store.Version()-r.listed, r.broken)
			}
		}
	})
}

func (r *reader) sawEverything() bool {
	var want []Version
	for v := r.listed + 1; v <= r.server.Store.Version(); v++ {
		want = append(want, v)
	}
	return r.broken == nil && slices.Equal(r.seen, want)
}

// A log stays bounded under steady writes, whatever became of an earlier reader.
func TestLogStaysBounded(t *testing.T) {
	for name, then := range map[string]func(*reader){ //maporder:ok subtests
		"it keeps up": func(*reader) {},
		"it dies":     func(r *reader) { r.process.Kill() },
		"it dies in an outage": func(r *reader) {
			r.server.SetOutage(true)
			r.process.Kill()
		},
	} {
		r := newReader()
		r.listAndWatch()
		r.wait()
		then(r)
		r.write(5 * logLimit)
		if len(r.topic.log) > logLimit {
			t.Errorf("%s: the log has %d changes", name, len(r.topic.log))
		}
	}
}

// A replica can be further behind than the usual five minutes of history.
func TestReplicaFarBehind(t *testing.T) {
	const behind = 1200
	r := newReader()
	r.server.Store.KeepHistory(behind * time.Second)
	r.write(3 * behind)
	r.feed.SetReplica(&Replica{Behind: behind * time.Second})
	r.listAndWatch()
	r.wait()
	r.feed.SetReplica(nil)
	r.write(60)
	// The list is answered just after a whole second, so it has that second's write.
	if len(r.seen) != behind-1+60 || !r.sawEverything() {
		t.Errorf("saw %d changes after version %d: %v", len(r.seen), r.listed, r.broken)
	}
}

// A watch can start from the last five minutes, but not from a compacted version.
func TestWatchFromThePast(t *testing.T) {
	r := newReader()
	r.write(2 * logLimit)
	for _, c := range []struct {
		from Version
		want error
	}{{r.server.Store.Version() - 299, nil}, {r.topic.compacted, nil}, {r.topic.compacted - 1, ErrExpired}} {
		r.listed, r.seen = c.from, nil
		watch := r.feed.Watch(r.topic, c.from, r)
		r.wait()
		watch.Stop()
		if !errors.Is(r.broken, c.want) || r.sawEverything() != (c.want == nil) {
			t.Errorf("from %d: saw %d changes, error %v", c.from, len(r.seen), r.broken)
		}
	}
}
