package sim_test

import (
	"maps"
	"slices"
	"testing"
	"time"

	"example.com/simrun/sim"
)

// A send returns at once while the buffer has room, and otherwise when the
// receiver, which takes 10ms over each value, has made some.
func TestChannelBuffering(t *testing.T) {
	for capacity, want := range []string{
		"1ms got a; 2ms sent a; 12ms got b; 13ms sent b",
		"0s sent a; 1ms got a; 2ms sent b; 12ms got b",
		"0s sent a; 0s sent b; 1ms got a; 12ms got b",
	} {
		d := newDiary(1)
		receiver, sender := d.Process("receiver").Thread(), d.Process("sender").Thread()
		sel := receiver.Select(fixed(ms))
		ch := sim.Receive(sel, capacity, func(v string) {
			d.note("got " + v)()
			receiver.After(fixed(10*ms), sel.Wait)
		})
		sel.Wait()
		ch.Send(sender, "a", func() {
			d.note("sent a")()
			ch.Send(sender, "b", d.note("sent b"))
		})
		d.expect(t, want)
	}
}

// A tick that falls while the loop is paused is kept, even by an idle ticker, and
// then competes with a waiting message. One that finds the loop blocked is not.
func TestSelectChoosesAmongReadyCases(t *testing.T) {
	stories := func(pauseAt time.Duration) []string {
		seen := map[string]bool{}
		for seed := range sim.Seed(30) {
			d := newDiary(seed)
			loop, other := d.Process("loop"), d.Process("other").Thread()
			sel := loop.Thread().Select(fixed(0))
			ch := sim.Receive(sel, 1, func(string) { d.note("message")(); sel.Wait() })
			sel.Ticker(fixed(10*ms), true, func() { d.note("tick")(); sel.Wait() })
			sel.Wait()
			other.At(pauseAt, loop.Pause)
			other.At(34*ms, func() { ch.Send(other, "", nil) })
			other.At(35*ms, func() { loop.Resume() })
			seen[d.story()] = true
		}
		return slices.Sorted(maps.Keys(seen))
	}
	if got := stories(5 * ms); !slices.Equal(got, []string{"35ms message; 35ms tick", "35ms tick; 35ms message"}) {
		t.Errorf("paused over three ticks: %q", got)
	}
	if got := stories(31 * ms); !slices.Equal(got, []string{"35ms message"}) {
		t.Errorf("paused over none: %q", got)
	}
}

// An idle ticker costs no step, yet keeps its phase.
func TestIdleTickerKeepsItsPhase(t *testing.T) {
	d := newDiary(1)
	thread := d.Process("loop").Thread()
	sel := thread.Select(fixed(0))
	var ticker *sim.Ticker
	ticker = sel.Ticker(fixed(2*time.Second), true, func() {
		d.note("tick")()
		ticker.Idle()
		sel.Wait()
	})
	sel.Wait()
	thread.At(1001*time.Second, ticker.Demand)
	d.expect(t, "16m42s tick")
	if d.Steps() > 3 {
		t.Errorf("took %d steps", d.Steps())
	}
}

// A tick that comes in a pause is there for a step that the pause held up, whatever the phase.
func TestIdleTickerKeepsATickOverAPause(t *testing.T) {
	for _, fresh := range []bool{true, false} {
		d := newDiary(1)
		loop := d.Process("loop")
		sel := loop.Thread().Select(fixed(0))
		ticker := sel.Ticker(fixed(2*time.Second), fresh, d.note("tick"))
		sel.Wait()
		loop.Thread().At(20*time.Second, ticker.Demand)
		user := d.Process("user").Thread()
		user.At(11*time.Second, loop.Pause)
		user.At(31*time.Second, func() { loop.Resume() })
		d.expect(t, "31s tick")
	}
}
