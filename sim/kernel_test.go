package sim_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/benbjohnson/clock"
	"pgregory.net/rapid"

	"example.com/simrun/sim"
)

const ms = time.Millisecond

var (
	_ sim.Clock = (*sim.Kernel)(nil)
	_ sim.Clock = clock.New()
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// diary notes what happens, and when.
type diary struct {
	*sim.Kernel
	lines []string
}

func newDiary(seed sim.Seed) *diary { return &diary{Kernel: sim.New(seed, nil)} }

func (d *diary) note(text string) func() {
	return func() { d.lines = append(d.lines, fmt.Sprint(d.Elapsed(), " ", text)) }
}

func (d *diary) story() string {
	d.Run(time.Hour, 1000)
	return strings.Join(d.lines, "; ")
}

func (d *diary) expect(t *testing.T, want string) {
	t.Helper()
	if got := d.story(); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func fixed(d time.Duration) sim.Latency { return sim.Latency{Min: d, Max: d} }

// Timers fire and stop exactly as those of clock.Mock do.
func TestTimersAgreeWithMock(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		k, mock := sim.New(sim.Seed(1), nil), clock.NewMock()
		thread, kernelStart, mockStart := k.Process("p").Thread(), k.Now(), mock.Now()
		var ours []sim.Timer
		var theirs []*clock.Timer
		firedAt := map[int]time.Duration{}
		for range 8 {
			wait := time.Duration(rapid.IntRange(1, 20).Draw(t, "wait")) * time.Second
			switch i := len(ours); rapid.IntRange(0, 3).Draw(t, "op") {
			case 0, 1:
				ours = append(ours, thread.After(fixed(wait), func() { firedAt[i] = k.Since(kernelStart) }))
				theirs = append(theirs, mock.Timer(wait))
			case 2:
				k.Run(k.Elapsed()+wait, 100)
				mock.Add(wait)
			case 3:
				if j := int(wait/time.Second) % max(i, 1); i > 0 && ours[j].Stop() != theirs[j].Stop() {
					t.Fatalf("Stop of timer %d differs", j)
				}
			}
		}
		for i, timer := range theirs {
			var want time.Duration
			select {
			case at := <-timer.C:
				want = at.Sub(mockStart)
			default:
			}
			if firedAt[i] != want {
				t.Fatalf("timer %d fired at %v, want %v", i, firedAt[i], want)
			}
		}
	})
}

func TestStepsRunInOrderOfTime(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		k := sim.New(sim.Seed(1), nil)
		thread := k.Process("p").Thread()
		var want, got []time.Duration
		for _, n := range rapid.SliceOf(rapid.IntRange(0, 50)).Draw(t, "times") {
			at := time.Duration(n)
			want = append(want, at, 2*at)
			thread.At(at, func() {
				got = append(got, k.Elapsed())
				thread.After(fixed(at), func() { got = append(got, k.Elapsed()) })
			})
		}
		k.Run(time.Second, 1000)
		if slices.Sort(want); !slices.Equal(got, want) {
			t.Fatalf("ran at %v, want %v", got, want)
		}
	})
}

// A kill cancels the steps of every part, and old threads can schedule no more.
func TestKill(t *testing.T) {
	d := newDiary(1)
	p := d.Process("p")
	old := p.Thread()
	timer := old.At(3*ms, d.note("old timer"))
	p.Part("part").Thread().At(3*ms, d.note("old part"))
	d.Run(ms, 10)
	p.Kill()
	old.At(4*ms, d.note("late reply"))
	p.Thread().At(5*ms, d.note("new life"))
	if timer.Pending() {
		t.Error("a killed timer is pending")
	}
	d.expect(t, "5ms new life")
}

// A paused part's steps wait for it, and can still be cancelled; its process goes on.
func TestPause(t *testing.T) {
	d := newDiary(1)
	p, director := d.Process("p"), d.Process("director").Thread()
	part := p.Part("part")
	part.Pause()
	part.Thread().At(ms, d.note("held"))
	doomed := part.Thread().At(ms, d.note("cancelled"))
	p.Thread().At(2*ms, d.note("not held"))
	director.At(5*ms, func() { doomed.Stop() })
	director.At(9*ms, func() { d.note(fmt.Sprint("resumed ", part.Resume()))() })
	d.expect(t, "2ms not held; 9ms resumed true; 9ms held")
}

func TestNextRunsBeforeStepsOfTheSameTime(t *testing.T) {
	for seed := range sim.Seed(20) {
		d := newDiary(seed)
		thread := d.Process("p").Thread()
		thread.At(ms, func() {
			thread.At(ms, d.note("queued"))
			d.Next(d.note("next"))
		})
		d.expect(t, "1ms next; 1ms queued")
	}
}

func TestTiesFallBothWays(t *testing.T) {
	stories := map[string]bool{}
	for seed := range sim.Seed(20) {
		d := newDiary(seed)
		d.Process("a").Thread().At(ms, d.note("a"))
		d.Process("b").Thread().At(ms, d.note("b"))
		stories[d.story()] = true
	}
	if len(stories) != 2 {
		t.Errorf("orders: %v", stories)
	}
}

// Draws elsewhere, by another process or at another site, leave a stream alone.
func TestStreamsAreIndependent(t *testing.T) {
	wide := sim.Latency{Site: 1, Max: time.Hour}
	draws := func(noise int) [2]time.Duration {
		k := sim.New(sim.Seed(7), nil)
		a, b := k.Process("a").Thread(), k.Process("b").Thread()
		first := a.Draw(wide)
		for range noise {
			b.Draw(wide)
			a.Pick(2, 5)
		}
		return [2]time.Duration{first, a.Draw(wide)}
	}
	if quiet, noisy := draws(0), draws(3); quiet != noisy || quiet[0] == quiet[1] {
		t.Errorf("%v without noise, %v with", quiet, noisy)
	}
}

func TestBudgetEndsALivelock(t *testing.T) {
	k := sim.New(sim.Seed(1), nil)
	thread := k.Process("p").Thread()
	var spin func()
	spin = func() { thread.At(0, spin) }
	spin()
	if k.Run(time.Second, 50) || k.Steps() != 50 {
		t.Errorf("ran %d steps", k.Steps())
	}
}

// Causes pass from step to step, and recording leaves the digest alone.
func TestEvents(t *testing.T) {
	play := func(trace *sim.Trace, object string) uint64 {
		k := sim.New(sim.Seed(1), trace)
		thread := k.Process("p").Thread()
		thread.At(ms, func() {
			sim.Emit(thread, "asked", "x", sim.Text("asks"))
			thread.After(fixed(ms), func() { sim.Emit(thread, "answered", object, sim.Text("answers")) })
		})
		k.Run(time.Second, 10)
		return k.Digest()
	}
	var trace sim.Trace
	if recorded := play(&trace, "x"); recorded != play(nil, "x") || recorded == play(nil, "y") {
		t.Error("the digest depends on recording, or not on the events")
	}
	want := sim.Event{ID: 2, Cause: 1, At: 2 * ms, Kind: "answered", Actor: "p", Object: "x", Note: sim.Text("answers")}
	if got := trace.Event(2); got != want {
		t.Errorf("got %+v", got)
	}
}

// A coroutine reads as straight-line code. One whose process is killed unwinds.
func TestCoroutine(t *testing.T) {
	d := newDiary(1)
	p := d.Process("p")
	co := p.Thread().Coroutine(func(co *sim.Coroutine) {
		defer d.note("unwound")()
		for {
			co.Sleep(fixed(2 * ms))
			d.note("woke")()
		}
	})
	p.Thread().At(0, co.Resume)
	d.Run(5*ms, 10)
	p.Kill()
	d.Run(9*ms, 10)
	d.Close()
	d.expect(t, "2ms woke; 4ms woke; 9ms unwound")
}

// Coroutines that wait at once keep their own places, and one that has ended starts afresh.
func TestCoroutinesTakeTurns(t *testing.T) {
	d := newDiary(1)
	defer d.Close()
	napper := func(name string, nap time.Duration, starts ...time.Duration) *sim.Process {
		p := d.Process(name)
		co := p.Thread().Coroutine(func(co *sim.Coroutine) {
			defer d.note(name + " ends")()
			co.Sleep(fixed(nap))
		})
		for _, at := range starts {
			p.Thread().At(at, co.Resume)
		}
		return p
	}
	napper("a", 3*ms, 0, 20*ms)
	napper("b", ms, ms, 21*ms)
	doomed := napper("c", time.Second, 5*ms)
	napper("d", 4*ms, 20*ms)
	d.Run(10*ms, 100)
	doomed.Kill()
	d.expect(t, "2ms b ends; 3ms a ends; 20ms c ends; 22ms b ends; 23ms a ends; 24ms d ends")
}
