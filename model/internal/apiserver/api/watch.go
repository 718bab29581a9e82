package api

import (
	"errors"
	"slices"
	"time"

	"example.com/simrun/model/internal/timing"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// BookmarkPeriod is how often the server tells a watch how far it has got.
const BookmarkPeriod = time.Minute

// Watcher receives a watch's events, in order, on the feed's wire.
type Watcher interface {
	Changed(*Change)
	// Broken ends the watch. After ErrExpired, or ErrTimeout once it has begun, it cannot be resumed.
	Broken(error)
}

// Opener is a Watcher that also hears that the server has accepted its watch.
type Opener interface{ Opened() }

// Watch is a cursor in a topic's log.
type Watch struct {
	feed    *Feed
	topic   *Topic
	wire    sim.Thread
	watcher Watcher

	cursor  int
	version Version
	// told is the version of the last event that was not lost, and lostAt the time of the first loss since.
	told         Version
	lostAt       time.Duration
	open, closed bool
	began        bool
	// lastsFrom is when it ceases to be very short.
	lastsFrom time.Duration
	next      sim.Timer // the arrival of the event at cursor
	arrive    func()
}

func (f *Feed) newWatch(topic *Topic, from Version, watcher Watcher) *Watch {
	w := &Watch{feed: f, topic: topic, wire: f.Wire.Thread(), watcher: watcher, version: from, told: from}
	w.arrive = w.deliver
	return w
}

// Watch asks for a topic's changes after a version.
func (f *Feed) Watch(topic *Topic, from Version, watcher Watcher) *Watch {
	w := f.newWatch(topic, from, watcher)
	f.call(w.wire, spec.RequestWatch, topic, func(Author, *Request) (Object, error) { return nil, nil },
		func(_ Object, err error) {
			// What has happened since the server agreed counts too.
			switch {
			case w.closed:
			case errors.Is(err, ErrTimeout):
				watcher.Broken(err)
			case f.disconnected || from < max(topic.compacted, f.client.server.cachedFrom):
				watcher.Broken(ErrExpired)
			case err != nil:
				watcher.Broken(err)
			case f.client.server.down:
				watcher.Broken(ErrUnavailable)
			default:
				w.begin()
				w.lastsFrom = w.wire.Kernel().Elapsed() + time.Second
				if opener, ok := watcher.(Opener); ok {
					opener.Opened()
				}
			}
		})
	return w
}

// Settled returns the topic's objects and a watch that is already open, for a
// process that was running before the start.
func (f *Feed) Settled(topic *Topic, watcher Watcher) (List, *Watch) {
	list := topic.List()
	w := f.newWatch(topic, list.Version, watcher)
	f.listedIn = w.wire
	w.begin()
	return list, w
}

func (w *Watch) begin() {
	dead := func(other *Watch) bool { return !other.wire.Alive() }
	for _, other := range w.feed.watches {
		if dead(other) {
			other.topic.watches = without(other.topic.watches, other)
		}
	}
	w.feed.watches = append(slices.DeleteFunc(w.feed.watches, dead), w)
	w.topic.watches = append(w.topic.watches, w)
	w.topic.clearBookmark(w.feed)
	w.open, w.began, w.cursor = true, true, w.topic.after(w.version)
	w.expect()
}

func without(watches []*Watch, w *Watch) []*Watch {
	return slices.DeleteFunc(watches, func(other *Watch) bool { return other == w })
}

// Version is how far the server has got.
func (w *Watch) Version() Version { return w.version }

// ResumesFrom is where the watcher would carry on from. That is before any last events which were
// lost, so they are sent again, unless a bookmark has come since.
func (w *Watch) ResumesFrom() Version {
	if w.told != w.version && w.wire.Kernel().Elapsed()-w.lostAt < w.wire.Draw(timing.Phase(timing.Fixed(BookmarkPeriod))) {
		return w.told
	}
	return w.version
}

// Began reports whether the server ever accepted the watch.
func (w *Watch) Began() bool { return w.began }

// VeryShort reports whether it has been open for under a second, with no event. client-go takes the end of such a watch for an error.
func (w *Watch) VeryShort() bool { return w.wire.Kernel().Elapsed() < w.lastsFrom }

// Current reports whether the watch is open and has delivered every change.
func (w *Watch) Current() bool { return w.open && w.cursor == w.topic.end() }

// Stop closes the watch without telling its watcher.
func (w *Watch) Stop() {
	w.open, w.closed = false, true
	w.next.Stop()
	w.feed.watches, w.topic.watches = without(w.feed.watches, w), without(w.topic.watches, w)
}

func (w *Watch) fail(err error) {
	w.Stop()
	if w.wire.Alive() {
		w.topic.setBookmark(w.feed, w.wire, w.told)
	}
	w.wire.After(w.feed.client.server.config.Message, func() {
		if !w.feed.Hidden {
			sim.Emit(w.wire, sim.Kind(spec.WatchBroken), w.feed.Name, sim.Text("loses its watch"))
		}
		w.watcher.Broken(err)
	})
}

// expect schedules the arrival of the next event: one message's time after the
// write, and never before the event ahead of it.
func (w *Watch) expect() {
	if w.cursor == w.topic.end() || w.next.Pending() || !w.wire.Alive() {
		return
	}
	age := w.wire.Kernel().Elapsed() - w.topic.at(w.cursor).At - w.feed.lag(w.wire)
	w.next = w.wire.After(timing.Shift(w.feed.client.server.config.Message, -age), w.arrive)
}

func (w *Watch) deliver() {
	if w.feed.client.cut != nil {
		return // The partition's end sends it again.
	}
	change := w.topic.at(w.cursor)
	if w.told == w.version {
		w.lostAt = w.wire.Kernel().Elapsed()
	}
	w.cursor++
	w.version = change.Version
	w.expect()
	w.wire.Kernel().Because(change.Cause)
	if len(w.feed.drops) > 0 && w.feed.Loses(change.Type()) {
		sim.Emit(w.wire, sim.Kind(spec.WatchDropped), change.Key.Path, dropNote{change})
		return
	}
	w.told, w.lastsFrom = change.Version, 0
	w.watcher.Changed(change)
}
