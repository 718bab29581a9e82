package guest

import (
	"context"
	"errors"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/sim"
)

// failFeed answers a feed's request with an error, after which the reflector backs
// off by a random time.
func (x *exchange) failFeed(err error) {
	x.Bubble.Reseed()
	x.fail(err)
}

// snapshot lists through the feed. A disconnected feed refuses the connection, since
// a reflector would answer "expired" by asking again at once.
func (x *exchange) snapshot(m *mirror, done func(api.List)) {
	m.feed.List(m.topic, func(list api.List, err error) {
		switch {
		case x.givenUp():
			x.release()
		case errors.Is(err, api.ErrExpired):
			x.failFeed(api.ErrUnavailable)
		case err != nil:
			x.failFeed(err)
		default:
			done(list)
		}
	})
}

// list is an informer's list.
func (x *exchange) list(m *mirror) {
	x.snapshot(m, func(list api.List) {
		m.consume(func() {
			if !x.givenUp() {
				m.replace(list)
			}
			x.answer(x.Server.List(x.request, list))
		})
	})
}

// watch is any watch. Unlike the real server's, it never times out.
func (x *exchange) watch(m *mirror) {
	w := &watch{exchange: x, mirror: m}
	if !x.request.Initial {
		w.follow(x.request.From)
		return
	}
	x.snapshot(w.mirror, func(list api.List) {
		w.follow(list.Version)
		w.mirror.consume(func() {
			w.mirror.replace(list)
			w.send(x.Server.InitialEvents(x.request, list))
		})
		w.Opened()
	})
}

// watch relays a feed's watch to the body of a response.
type watch struct {
	*exchange
	mirror *mirror
	inner  *api.Watch
	// body is nil until the request has been answered.
	body         *stream
	broken       bool
	nextBookmark sim.Timer
}

func (w *watch) follow(from api.Version) {
	w.inner = w.mirror.feed.Watch(w.mirror.topic, from, w)
	w.mirror.watch = w.inner
}

// Opened implements api.Opener.
func (w *watch) Opened() {
	if w.body != nil {
		return
	}
	key := w.selection()
	w.body = newStream(func() { w.Post(nil, PhaseResult, key, w.closed) })
	context.AfterFunc(w.in.Context(), w.body.abort)
	context.AfterFunc(w.ctx, w.body.abort)
	w.out = w.request.Stream().HTTP(w.in)
	w.out.Body, w.out.ContentLength = w.body, -1
	w.expectBookmark()
	w.release()
}

func (w *watch) expectBookmark() {
	if w.Bookmarks > 0 {
		w.nextBookmark = w.mirror.feed.Wire.Thread().At(w.Kernel.Elapsed()+w.Bookmarks, w.bookmark)
	}
}

// bookmark tells the client how far the watch has got, if it has asked to be told.
func (w *watch) bookmark() {
	if w.client.Partitioned() {
		w.expectBookmark()
		return
	}
	version := w.inner.Version()
	if w.inner.Current() {
		version = w.Store.Version()
	}
	if event := w.request.Bookmark(version); event != nil {
		w.mirror.consume(func() { w.send(event) })
		w.expectBookmark()
	}
}

// closed hears that the client has hung up.
func (w *watch) closed() {
	w.inner.Stop()
	w.nextBookmark.Stop()
	if !w.broken && w.mirror.watch == w.inner {
		w.mirror.abandoned = true
	}
}

// Changed implements api.Watcher.
func (w *watch) Changed(change *api.Change) {
	w.mirror.consume(func() {
		w.mirror.apply(change)
		if line := w.Server.Event(w.request, change); line != nil {
			w.mirror.stir()
			w.send(line)
		}
	})
}

// Broken implements api.Watcher. An outage only closes the stream, so that the
// client tries to resume.
func (w *watch) Broken(err error) {
	w.broken = true
	w.nextBookmark.Stop()
	if w.body == nil {
		w.failFeed(err)
		return
	}
	w.mirror.consume(func() {
		w.Bubble.Reseed()
		var last []byte
		if !errors.Is(err, api.ErrUnavailable) {
			last = w.request.ErrorEvent(err)
		}
		w.body.write(last, true)
		w.Bubble.Settle()
	})
}

func (w *watch) send(lines []byte) {
	w.body.write(lines, false)
	w.Bubble.Settle()
}
