// Package clientgo models client-go's pipeline from the API server to a
// controller: reflector, delta queue, cache and work queue.
package clientgo

import (
	"errors"
	"fmt"
	"time"

	"example.com/simrun/model/internal/timing"

	"example.com/simrun/model/internal/annotate"
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// Sink is the store that a Reflector feeds.
type Sink interface {
	Replace([]api.Object)
	Apply(*api.Change)
}

// Reflector stands for Reflector.ListAndWatch. It leaves out paging and the watch
// timeout, neither of which changes what the sink is told.
type Reflector struct {
	feed     *api.Feed
	topic    *api.Topic
	wire     sim.Thread
	sink     Sink
	backoff  backoff
	watch    *api.Watch // nil while listing or backing off
	listed   bool
	listedAt api.Version
	// Blocks is set if the sink does not queue, so that a pause of the feed's consumer holds up the reflector too.
	Blocks bool
	// late is set if its first list only makes up for a watch that was left out, and so is no event.
	late bool
	// plain is set while a list is under way in place of a streamed one.
	plain bool
	// streamed is set while the watch is the rest of a streamed list, and so was open from its start.
	streamed bool
	// resent counts the times in a row that a request for a watch, or a streamed list, has timed out.
	resent int
}

// Init prepares r to feed sink. Follow it with Start or Settle.
func (r *Reflector) Init(feed *api.Feed, topic *api.Topic, sink Sink) {
	wire := feed.Wire.Thread()
	*r = Reflector{feed: feed, topic: topic, wire: wire, sink: sink, backoff: backoff{clock: wire.Kernel()}}
}

// Start lists, then watches.
func (r *Reflector) Start() {
	r.backoff.since = r.backoff.clock.Now()
	r.show("listing", sim.Waiting)
	if r.wire.Paused() && r.feed.Timers().Paused() { // It is the process that is paused, and not the feed alone.
		r.feed.Timers().After(timing.Fixed(0), func() { r.feed.List(r.topic, r.received) })
		return
	}
	r.feed.List(r.topic, r.received)
}

// Settle starts the reflector as one that is already watching. It returns the
// objects in place of telling the sink.
func (r *Reflector) Settle() []api.Object {
	list, watch := r.feed.Settled(r.topic, r)
	r.watch, r.listed = watch, true
	r.show("watching", sim.Healthy)
	return list.Items
}

// Relist ends a healthy watch and lists again, as a resync once did.
func (r *Reflector) Relist() {
	if r.watch != nil {
		r.watch.Stop()
		r.watch = nil
		r.feed.List(r.topic, r.received)
	}
}

// Current reports whether the sink has been told of everything sent so far.
func (r *Reflector) Current() bool { return r.watch != nil && r.watch.Current() }

// nextWait draws a settled reflector's age when that first matters. They all began together:
// processes of one name make the same draws.
func (r *Reflector) nextWait() sim.Latency {
	if r.backoff.since.IsZero() {
		k := r.wire.Kernel()
		age := k.Elapsed() + k.Process("reflectors").Thread().Draw(timing.Phase(timing.Fixed(2*backoffReset)))
		r.backoff.since = r.backoff.clock.Now().Add(-age)
	}
	return r.backoff.next()
}

func (r *Reflector) received(list api.List, err error) {
	if errors.Is(err, api.ErrTimeout) && r.feed.Consistent && !r.plain {
		r.resend(func() { r.feed.List(r.topic, r.received) })
		return
	}
	r.resent, r.streamed = 0, r.feed.Consistent && !r.plain
	// A streamed list that fails, other than by a refused connection, is followed at once by a plain one.
	refused := errors.Is(err, api.ErrUnavailable) || errors.Is(err, api.ErrExpired)
	r.plain = err != nil && !refused && r.feed.Consistent && !r.plain
	if r.plain {
		r.feed.List(r.topic, r.received)
		return
	}
	if err != nil {
		r.show("retrying", sim.Down)
		r.feed.Timers().After(r.nextWait(), func() { r.feed.List(r.topic, r.received) })
		return
	}
	kind := spec.InformerListed
	if r.listed {
		kind = spec.InformerRelisted
	}
	if !r.feed.Hidden && (r.listed || !r.late) {
		sim.Emit(r.wire, sim.Kind(kind), r.feed.Name, listNote{r.topic.Kind, len(list.Items), r.listed, list.Stale})
	}
	r.listed, r.listedAt = true, list.Version
	r.show("watching", sim.Healthy)
	r.sink.Replace(list.Items)
	r.watch = r.feed.Watch(r.topic, list.Version, r)
}

// resend stands for the retries of rest.Request.Watch. When they run out, the reflector begins again at once.
func (r *Reflector) resend(request func()) {
	const retries = 10
	wait := time.Second
	r.resent++
	if r.resent > retries {
		r.resent, wait = 0, 0
	}
	r.feed.Timers().After(timing.Fixed(wait), request)
}

// Changed implements [api.Watcher].
func (r *Reflector) Changed(change *api.Change) { r.sink.Apply(change) }

// Broken implements [api.Watcher].
func (r *Reflector) Broken(err error) {
	if r.watch == nil {
		return // a resync replaced the watch while the news was on its way
	}
	if consumer := r.feed.Consumer.Thread(); (r.Blocks || r.feed.HeldByPause()) && consumer.Paused() {
		consumer.After(timing.Fixed(0), func() { r.Broken(err) })
		return
	}
	from, unanswered, veryShort := r.watch.ResumesFrom(), !r.watch.Began(), r.watch.VeryShort()
	if unanswered && r.streamed {
		unanswered, veryShort = false, true
	}
	r.watch.Stop()
	r.watch, r.streamed = nil, false
	r.show("retrying", sim.Down)
	resume := func() {
		r.show("watching", sim.Healthy)
		r.watch = r.feed.Watch(r.topic, from, r)
	}
	if unanswered && errors.Is(err, api.ErrTimeout) {
		r.resend(resume)
		return
	}
	r.resent = 0
	switch unavailable := errors.Is(err, api.ErrUnavailable); {
	case unavailable && unanswered: // see isWatchErrorRetriable
		r.feed.Timers().After(r.nextWait(), resume)
	case unavailable && !veryShort: // The stream has ended with no error.
		resume()
	default:
		r.feed.Timers().After(r.nextWait(), func() { r.feed.List(r.topic, r.received) })
	}
}

func (r *Reflector) show(label string, tone sim.Tone) {
	if !r.feed.Hidden {
		annotate.State(r.wire.Kernel(), r.feed.Name, label, tone)
	}
}

type listNote struct {
	kind         spec.Kind
	items        int
	again, stale bool
}

func (n listNote) String() string {
	if n.stale {
		return fmt.Sprintf("lists %s from a lagging replica and finds %d", api.ResourceOf(n.kind), n.items)
	}
	if n.again {
		return fmt.Sprintf("lists %s again and finds %d", api.ResourceOf(n.kind), n.items)
	}
	return fmt.Sprintf("lists %s and finds %d", api.ResourceOf(n.kind), n.items)
}
