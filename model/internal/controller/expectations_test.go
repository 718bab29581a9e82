package controller

import (
	"slices"
	"testing"
	"time"

	"github.com/benbjohnson/clock"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// expecting is the expectations of one era and one key, on a mock clock.
type expecting struct {
	Expectations
	t      *testing.T
	mock   *clock.Mock
	key    *api.Key
	events []spec.Event
}

func newExpecting(t *testing.T, era spec.Era) *expecting {
	k := sim.New(sim.Seed(1), nil)
	e := &expecting{t: t, mock: clock.NewMock(), key: &api.Key{}}
	e.Expectations = NewExpectations(k.Process("controller").Thread(), timing.New(era.Settings()))
	e.clock = e.mock
	k.Observe(func(event sim.Event) { e.events = append(e.events, spec.Event(event.Kind)) })
	return e
}

func (e *expecting) require(satisfied bool, when string) {
	e.t.Helper()
	if got := e.Satisfied(e.key); got != satisfied {
		e.t.Fatalf("%s: satisfied is %v", when, got)
	}
}

// background lets the TTL store's deletions run.
func (e *expecting) background() { e.thread.Kernel().Run(time.Second, 100) }

func TestExpectationsCount(t *testing.T) {
	e := newExpecting(t, "modern")
	e.require(true, "with no record")
	e.Raise(e.key, 1, 1)
	e.require(true, "raised with no record")
	e.Set(e.key, 2, 1)
	e.Lower(e.key, 2, 0)
	e.require(false, "with a delete to come")
	e.Raise(e.key, 1, 0)
	e.Lower(e.key, 0, 1)
	e.require(false, "with the raised creation to come")
	e.Lower(e.key, 3, 0)
	e.require(true, "with counts below zero")
	e.Raise(e.key, 2, 0)
	e.require(true, "raised back to zero")
	e.Lower(e.key, 0, 2)
	e.Set(e.key, 0, 2)
	e.require(false, "set after the deletes were seen")
	e.Clear(e.key)
	e.require(true, "cleared")
}

// Expiry is strict. Set restarts the clock, and raise and lower do not.
func TestExpectationsExpire(t *testing.T) {
	for era, timeout := range map[spec.Era]time.Duration{
		"before-21856": 3 * time.Minute, "after-39f0edc": 10 * time.Second, "modern": 5 * time.Minute,
	} {
		t.Run(string(era), func(t *testing.T) {
			e := newExpecting(t, era)
			e.Set(e.key, 1, 0)
			e.mock.Add(timeout)
			e.Set(e.key, 1, 0)
			e.mock.Add(timeout)
			e.Raise(e.key, 2, 0)
			e.Lower(e.key, 1, 0)
			e.require(false, "at the limit")
			e.mock.Add(1)
			e.require(true, "just past the limit")
			if last := e.events[len(e.events)-1]; last != spec.ExpectationsAbandoned {
				t.Errorf("the last event is %s", last)
			}
		})
	}
}

func TestExpectationsNeverExpiredAfter21856(t *testing.T) {
	e := newExpecting(t, "after-21856")
	e.Set(e.key, 1, 0)
	e.mock.Add(1000 * time.Hour)
	e.require(false, "weeks later")
}

// A sync finds an old record expired and writes a new one. The TTL store then
// deletes whichever is there; explicit expiry deletes nothing.
func TestExpectationsErasedByExpiry(t *testing.T) {
	for _, c := range []struct {
		name               string
		era                spec.Era
		deletesFirst, lost bool
	}{
		{"racy, and the deletion is late", "before-21856", false, true},
		{"racy, and the deletion is prompt", "before-21856", true, false},
		{"explicit", "modern", false, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			e := newExpecting(t, c.era)
			e.Set(e.key, 0, 0)
			e.mock.Add(time.Hour)
			e.require(true, "with an old record")
			if c.deletesFirst {
				e.background()
			}
			e.Set(e.key, 0, 2)
			e.background()
			e.require(c.lost, "with two deletes to come")
			if erased := slices.Contains(e.events, spec.ExpectationsErased); erased != c.lost {
				t.Errorf("the events are %v", e.events)
			}
		})
	}
}

// Until #22579 any two reports of a delete did for two victims.
func TestExpectationsTrackDeletes(t *testing.T) {
	a, b, bystander := &api.Key{}, &api.Key{}, &api.Key{}
	for _, c := range []struct {
		name            string
		seen            []*api.Key
		counted, byName bool
	}{
		{"one victim", []*api.Key{a}, false, false},
		{"both victims", []*api.Key{b, a}, true, true},
		{"one victim twice", []*api.Key{a, a}, true, false},
		{"a victim and a bystander", []*api.Key{a, bystander}, true, false},
	} {
		for era, want := range map[spec.Era]bool{"before-22579": c.counted, "after-22579": c.byName} {
			e := newExpecting(t, era)
			e.ExpectDeletes(e.key, []*api.Pod{{Meta: api.Meta{Key: a}}, {Meta: api.Meta{Key: b}}})
			for _, pod := range c.seen {
				e.DeletionObserved(e.key, pod)
			}
			e.require(want, string(era)+", "+c.name)
		}
	}
}
