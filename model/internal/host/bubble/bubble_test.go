package bubble

import (
	"math/rand"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"example.com/simrun/sim"
)

const budget = 1000

func inside(t *testing.T, body func(*Bubble, *sim.Kernel)) {
	t.Helper()
	synctest.Test(t, func(*testing.T) {
		b, k := New(), sim.New(sim.Seed(1), nil)
		b.Attach(k)
		body(b, k)
	})
}

func played(t *testing.T, body func(*Bubble, *sim.Kernel)) {
	t.Helper()
	leaked, err := Play(t, func(b *Bubble) {
		k := sim.New(sim.Seed(1), nil)
		b.Attach(k)
		body(b, k)
	})
	if leaked || err != nil {
		t.Fatal(leaked, err)
	}
}

func TestOnlyAStockRuntimeIsMadeDeterministic(t *testing.T) {
	for _, test := range []struct {
		name     string
		enter    func(*testing.T, func(*Bubble, *sim.Kernel))
		order    string
		reseeded bool
	}{{"Play", played, "ab", true}, {"New", inside, "ba", false}} {
		var draws [2]int64
		for i := range draws {
			test.enter(t, func(b *Bubble, _ *sim.Kernel) {
				var order string
				b.Post(Key{Owner: "b"}, func() { order += "b" })
				b.Post(Key{Owner: "a"}, func() { order += "a" })
				b.Settle()
				if order != test.order {
					t.Errorf("%s admits %s, want %s", test.name, order, test.order)
				}
				b.Reseed()
				draws[i] = rand.Int63()
			})
		}
		if equal := draws[0] == draws[1]; equal != test.reseeded {
			t.Errorf("after %s, two runs draw %v", test.name, draws)
		}
	}
}

func TestTheClocksKeepStepAfterAWarmUp(t *testing.T) {
	inside(t, func(b *Bubble, k *sim.Kernel) {
		began, thread := time.Now(), k.Process("test").Thread()
		var steps []time.Duration
		step := func() { steps = append(steps, k.Elapsed()) }
		thread.At(time.Second, step)
		go func() {
			for range 3 {
				time.Sleep(2250 * time.Millisecond)
				b.Post(Key{}, func() { thread.At(0, step) })
			}
		}()
		if !b.WarmUp(func() bool { return len(steps) == 2 }, time.Minute, budget) {
			t.Error("the warm-up failed")
		}
		if offset := b.Epoch().Sub(began); offset != 4500*time.Millisecond {
			t.Errorf("the warm-up took %s", offset)
		}
		b.Run(time.Minute, budget)
		if want := []time.Duration{0, 0, time.Second, 2250 * time.Millisecond}; !slices.Equal(steps, want) {
			t.Errorf("steps ran at %v, want %v", steps, want)
		}
		if got := time.Since(b.Epoch()); got != time.Minute {
			t.Errorf("the goroutines' clock is at %s, and the kernel's at 1m", got)
		}
	})
}

func TestAWarmUpEndsAtItsLimits(t *testing.T) {
	inside(t, func(b *Bubble, k *sim.Kernel) {
		began, never := time.Now(), func() bool { return false }
		if b.WarmUp(never, 1050*time.Millisecond, budget) || time.Since(began) != 1050*time.Millisecond {
			t.Errorf("it ended after %s", time.Since(began))
		}
		if !b.WarmUp(func() bool { return time.Since(began) > 2*time.Second }, time.Minute, budget) || time.Since(began) > 3*time.Second {
			t.Errorf("a condition that no arrival announces was seen after %s", time.Since(began))
		}
		thread := k.Process("test").Thread()
		var spin func()
		spin = func() { thread.At(0, spin) }
		spin()
		if b.WarmUp(never, time.Minute, budget) || k.Steps() != budget {
			t.Errorf("a livelock ran %d steps", k.Steps())
		}
	})
}
