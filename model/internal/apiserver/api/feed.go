package api

import (
	"slices"
	"time"

	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// Feed is the path by which one process hears of one thing: a list and watch, or
// a kubelet's static source. It holds the faults aimed at that path, and so
// outlives the process's restarts.
type Feed struct {
	Name string
	// Hidden is set for a feed that no fault can name, and that is left out of the trace.
	Hidden bool
	// Consistent says that its lists come from a consistent point, which no lagging replica can answer.
	Consistent bool
	// Wire carries what arrives; a delay pauses it.
	Wire *sim.Process
	// Consumer takes up what has arrived; a pause of the feed pauses it.
	Consumer *sim.Process
	// ReplicaChanged, unless nil, hears that a lagging server has come or gone.
	ReplicaChanged func()

	client       *Client
	timers       *sim.Process // nil until Timers is called
	watches      []*Watch
	disconnected bool
	drops        []*Loss
	replica      *Replica
	// listedIn is the life of the process in which a list last succeeded.
	listedIn sim.Thread
}

// Feed adds the feed PROCESS/NAME.
func (c *Client) Feed(name string) *Feed {
	f := &Feed{Name: c.process.Name() + "/" + name, client: c}
	f.Wire = c.process.Part(name)
	f.Consumer = f.Wire.Part("consumer")
	if c.feeds == nil {
		c.feeds, c.server.feeds = make([]*Feed, 0, few), slices.Grow(c.server.feeds, few)
	}
	c.feeds, c.server.feeds = append(c.feeds, f), append(c.server.feeds, f)
	return f
}

// Timers is where a reader waits between attempts, which no fault on the feed holds up. It
// draws as the wire would.
func (f *Feed) Timers() sim.Thread {
	if f.timers == nil {
		f.timers = f.client.process.Part(f.Name[len(f.client.process.Name())+1:])
	}
	return f.timers.Thread()
}

// HeldByPause is its server's PausesHoldFeeds.
func (f *Feed) HeldByPause() bool { return f.client.server.PausesHoldFeeds }

// Disconnected reports whether attempts to connect fail.
func (f *Feed) Disconnected() bool { return f.disconnected }

// SetDisconnected begins or ends a disconnect. A watch that it breaks cannot be
// resumed.
func (f *Feed) SetDisconnected(broken bool) {
	f.disconnected = broken
	if broken {
		f.breakWatches(ErrExpired)
	}
}

func (f *Feed) breakWatches(err error) {
	for _, w := range slices.Clone(f.watches) {
		w.fail(err)
	}
}

// Loss is an injected loss of watch events, waiting for matching ones.
type Loss struct {
	spec.Drop
	// Hits counts the events that have vanished.
	Hits int
}

// Inject makes the feed's next matching watch events vanish.
func (f *Feed) Inject(l *Loss) { f.drops = append(f.drops, l) }

// Heal withdraws the losses that have not been used up.
func (f *Feed) Heal() { f.drops = nil }

// Loses reports whether an event of this type vanishes, and counts it if so.
func (f *Feed) Loses(event spec.WatchEvent) bool {
	for i, l := range f.drops {
		if l.Event == event {
			l.Hits++
			if l.Hits == l.Count {
				f.drops = slices.Delete(f.drops, i, i+1)
			}
			return true
		}
	}
	return false
}

// Replica is a lagging API server that answers a process's first list.
type Replica struct {
	Behind time.Duration
	// Served is set once it has answered one.
	Served bool
	// reader is the life of the process that it answered.
	reader sim.Thread
}

// SetReplica puts a lagging server in the feed's way, or with nil takes it away.
func (f *Feed) SetReplica(r *Replica) {
	if f.Consistent {
		return
	}
	if r != nil && f.replica != nil {
		r.reader = f.replica.reader
	}
	f.replica = r
	for _, w := range f.watches {
		w.next.Stop()
		w.expect()
	}
	if f.ReplicaChanged != nil {
		f.ReplicaChanged()
	}
}

// lag is how far behind the events of a watch on t are.
func (f *Feed) lag(t sim.Thread) time.Duration {
	if f.replica != nil && f.replica.reader == t {
		return f.replica.Behind
	}
	return 0
}

// List asks for a topic's objects. done runs on the wire.
func (f *Feed) List(topic *Topic, done func(List, error)) {
	var list List
	wire := f.Wire.Thread()
	f.call(wire, spec.RequestList, topic, func(Author, *Request) (Object, error) {
		if f.disconnected {
			return nil, ErrExpired
		}
		if f.replica == nil || f.listedIn == wire {
			list = topic.List()
		} else {
			f.replica.Served, f.replica.reader = true, wire
			list = topic.listAsOf(wire.Kernel().Elapsed() - f.replica.Behind)
		}
		if wire.Alive() {
			topic.setBookmark(f, wire, list.Version)
		}
		return nil, nil
	}, func(_ Object, err error) {
		if err == nil {
			f.listedIn = wire
		}
		done(list, err)
	})
}

func (f *Feed) call(wire sim.Thread, verb spec.RequestVerb, topic *Topic, answer BackendFunc, done func(Object, error)) {
	if tell := f.client.server.FeedRequested; tell != nil {
		tell(f.Name)
	}
	f.client.Call(wire, Request{Verb: verb, Resource: ResourceOf(topic.Kind), Object: f.Name, Backend: answer}, done)
}

// Behind is how old the answer is to a read that the feed's process makes now of
// a source outside the API server. first says that it has had no answer yet.
func (f *Feed) Behind(first bool) time.Duration {
	wire := f.Wire.Thread()
	if first && f.replica != nil {
		f.replica.Served, f.replica.reader = true, wire
	}
	return f.lag(wire)
}
