package simruntime_test

import (
	"errors"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"example.com/simrun/model/real/internal/simruntime"
)

func run(t *testing.T, options simruntime.Options, body func()) {
	t.Helper()
	err := simruntime.Run(options, body)
	if err != nil {
		t.Fatal(err)
	}
}

// tick counts the seconds on a grandchild of p.
func tick(p *simruntime.Process) *int {
	ticks := 0
	p.Go(func() {
		go func() {
			defer func() { ticks = -1 }()
			for range time.Tick(time.Second) {
				ticks++
			}
		}()
	})
	return &ticks
}

func TestTagsAreInherited(t *testing.T) {
	run(t, simruntime.Options{}, func() {
		p := simruntime.NewProcess("p")
		var got []*simruntime.Process
		note := func() { got = append(got, simruntime.Current()) }
		p.Go(func() {
			go note()
			time.AfterFunc(time.Second, note)
			time.Sleep(2 * time.Second)
			previous := simruntime.Enter(nil)
			go note()
			time.Sleep(time.Second)
			simruntime.Enter(previous)
			note()
		})
		time.Sleep(time.Minute)
		note()
		if want := []*simruntime.Process{p, p, nil, p, nil}; !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}

func TestKill(t *testing.T) {
	outside := make(chan struct{})
	run(t, simruntime.Options{Shuffle: true}, func() {
		doomed, other := simruntime.NewProcess("doomed"), simruntime.NewProcess("other")
		doomedTicks, otherTicks := tick(doomed), tick(other)
		time.Sleep(2500 * time.Millisecond)
		var started sync.WaitGroup
		started.Add(1)
		doomed.Go(func() {
			started.Done()
			<-outside // not durable: it would hold the clock
		})
		started.Wait()
		doomed.Go(func() { t.Error("a goroutine started after the kill") })
		doomed.Kill()
		synctest.Wait()
		time.Sleep(10 * time.Second)
		if *doomedTicks != 2 || *otherTicks != 12 || !doomed.Killed() || other.Killed() {
			t.Errorf("the killed process ticked %d times and the other %d, want 2 and 12", *doomedTicks, *otherTicks)
		}
	})
}

func TestAKilledProcessLeavesNoTimer(t *testing.T) {
	err := simruntime.Run(simruntime.Options{}, func() {
		p := simruntime.NewProcess("p")
		tick(p)
		synctest.Wait()
		p.Kill()
		select {}
	})
	if !errors.Is(err, simruntime.ErrDeadlock) {
		t.Errorf("got %v, want a deadlock", err)
	}
}

func TestEngineCodeOutlivesItsCaller(t *testing.T) {
	run(t, simruntime.Options{}, func() {
		p, finished := simruntime.NewProcess("p"), false
		p.Go(func() {
			func() {
				defer simruntime.Enter(simruntime.Enter(nil))
				time.Sleep(time.Second)
				finished = true
			}()
			t.Error("the call returned into a killed process")
		})
		synctest.Wait()
		p.Kill()
		time.Sleep(time.Minute)
		if !finished {
			t.Error("the call was cut short")
		}
	})
}

func TestPause(t *testing.T) {
	run(t, simruntime.Options{}, func() {
		p := simruntime.NewProcess("p")
		ticks := tick(p)
		time.Sleep(1100 * time.Millisecond)
		for _, step := range []struct {
			pause         time.Duration
			held          bool
			during, after int
		}{{time.Millisecond, false, 1, 1}, {500 * time.Millisecond, false, 1, 1}, {time.Second, true, 1, 2}} {
			p.Pause()
			time.Sleep(step.pause)
			during := *ticks
			held := p.Resume()
			synctest.Wait()
			if held != step.held || during != step.during || *ticks != step.after {
				t.Errorf("held %t, with %d ticks and then %d; want %+v", held, during, *ticks, step)
			}
		}
		p.Pause()
		time.Sleep(time.Minute)
		p.Kill()
		if p.Resume() {
			t.Error("a killed process resumed")
		}
	})
}

func TestCrash(t *testing.T) {
	for name, test := range map[string]struct {
		end      func()
		panicked any
		status   int
	}{
		"panic": {func() { panic("boom") }, "boom", 2},
		"exit":  {func() { os.Exit(255) }, nil, 255},
	} {
		t.Run(name, func(t *testing.T) {
			var crashes []simruntime.Crash
			var stack string
			onCrash := func(c simruntime.Crash) {
				time.Sleep(5 * time.Second)
				crashes, stack = append(crashes, c), string(debug.Stack())
			}
			run(t, simruntime.Options{OnCrash: onCrash}, func() {
				p, other := simruntime.NewProcess("p"), simruntime.NewProcess("other")
				ticks, otherTicks := tick(p), tick(other)
				other.Go(func() {
					defer func() { _ = recover() }()
					panic("recovered")
				})
				time.Sleep(1500 * time.Millisecond)
				p.Go(func() { culprit(test.end) })
				time.Sleep(10 * time.Second)
				if want := []simruntime.Crash{{Process: p, Panic: test.panicked, Status: test.status}}; !slices.Equal(crashes, want) {
					t.Errorf("got %v, want %v", crashes, want)
				}
				if *ticks != 1 || *otherTicks != 11 || !strings.Contains(stack, ".culprit(") {
					t.Errorf("it ticked %d times and the other %d, want 1 and 11; the stack:\n%s", *ticks, *otherTicks, stack)
				}
			})
		})
	}
}

func culprit(end func()) { end() }
