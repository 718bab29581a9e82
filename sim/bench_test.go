package sim_test

import (
	"container/heap"
	"runtime"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/benbjohnson/clock"

	"example.com/simrun/sim"
)

// Every contender plays the same load: 100 actors, each of which sleeps for a
// random time over and over.
const actors = 100

type dice uint64

func (d *dice) nap() time.Duration {
	*d = *d*6364136223846793005 + 1442695040888963407
	return 1 + time.Duration(*d>>44)
}

func kernelLoad() func(events int) {
	k, d := sim.New(sim.Seed(1), nil), new(dice)
	for range actors {
		thread := k.Process("actor").Thread()
		var wake func()
		wake = func() { thread.At(k.Elapsed()+d.nap(), wake) }
		wake()
	}
	return func(events int) { k.Run(sim.Never, int64(events)) }
}

// textbook is the event queue that container/heap's documentation leads to.
type textbook []*textbookEvent

type textbookEvent struct {
	at  time.Duration
	seq int
	fn  func()
}

func (q textbook) Len() int      { return len(q) }
func (q textbook) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q *textbook) Push(x any)   { *q = append(*q, x.(*textbookEvent)) }

func (q textbook) Less(i, j int) bool {
	return q[i].at < q[j].at || (q[i].at == q[j].at && q[i].seq < q[j].seq)
}

func (q *textbook) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}

func heapLoad() func(events int) {
	var q textbook
	var now time.Duration
	seq, d := 0, new(dice)
	for range actors {
		var wake func()
		wake = func() {
			seq++
			heap.Push(&q, &textbookEvent{now + d.nap(), seq, wake})
		}
		wake()
	}
	return func(events int) {
		for range events {
			e := heap.Pop(&q).(*textbookEvent)
			now = e.at
			e.fn()
		}
	}
}

// synctestLoad needs a *testing.T only to satisfy synctest.Test.
func synctestLoad(events int) {
	testing.RunTests(func(_, _ string) (bool, error) { return true, nil }, []testing.InternalTest{{Name: "sleepers", F: func(t *testing.T) {
		synctest.Test(t, func(*testing.T) {
			var sleepers sync.WaitGroup
			for i := range actors {
				sleepers.Go(func() {
					d := dice(i)
					for range events / actors {
						time.Sleep(d.nap())
					}
				})
			}
			sleepers.Wait()
		})
	}}})
}

func mockLoad(events int) {
	mock, d := clock.NewMock(), new(dice)
	for range events / actors {
		var fired sync.WaitGroup
		fired.Add(actors)
		for range actors {
			mock.AfterFunc(d.nap(), fired.Done)
		}
		mock.Add(time.Second)
		fired.Wait()
	}
}

// BenchmarkKernel sets the kernel beside three other ways to run virtual time.
// They take turns, each long enough to include its share of garbage collection,
// and are compared by their median turns, so that a busy moment favours none.
func BenchmarkKernel(b *testing.B) {
	contenders := []struct {
		name   string
		events int
		play   func(events int)
		turns  []float64 // nanoseconds an event
	}{
		{name: "kernel", events: 1_000_000, play: kernelLoad()},
		{name: "container/heap", events: 1_000_000, play: heapLoad()},
		{name: "synctest", events: 100_000, play: synctestLoad},
		{name: "clock.Mock", events: actors, play: mockLoad},
	}
	var allocations uint64
	for b.Loop() {
		for i := range contenders {
			c := &contenders[i]
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			start := time.Now()
			c.play(c.events)
			took := time.Since(start)
			if runtime.ReadMemStats(&after); i == 0 {
				allocations += after.Mallocs - before.Mallocs
			}
			c.turns = append(c.turns, float64(took)/float64(c.events))
		}
	}
	median := func(turns []float64) float64 { return slices.Sorted(slices.Values(turns))[len(turns)/2] }
	kernel := contenders[0]
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(kernel.turns), "ns/event")
	b.ReportMetric(float64(allocations)/float64(b.N*kernel.events), "allocs/event")
	for _, c := range contenders[1:] {
		b.ReportMetric(median(c.turns)/median(kernel.turns), "x-"+c.name)
	}
}

func TestStepsDoNotAllocate(t *testing.T) {
	play := kernelLoad()
	if n := testing.AllocsPerRun(5, func() { play(10_000) }); n != 0 {
		t.Errorf("%v allocations in 10,000 steps", n)
	}
}
