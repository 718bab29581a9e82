package guest

import (
	"fmt"
	"iter"
	"slices"
	"time"

	"example.com/simrun/model/internal/annotate"
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/apiserver/rest"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// lagLimit is how long a cache can be behind with no fault to blame.
const lagLimit = time.Second

// interest is a set of objects that a process watches.
type interest struct {
	id      string
	request *rest.Request
}

// mirror is what one informer has been told, as stored objects. Setting it beside
// the store shows whether a read of the cache was stale.
type mirror struct {
	*Life
	interest
	feed      *api.Feed
	topic     *api.Topic
	heartbeat bool
	// painted is set if the timeline shows what the informer believes.
	painted bool
	// seen is nil until the first list. It also has objects that are not selected.
	seen  *api.Table[api.Object]
	watch *api.Watch
	// backlog is what has arrived and waits for the feed's consumer.
	backlog []delivery
	// abandoned is set once the client has hung up a sound watch, until it asks again.
	abandoned bool
	// caughtUp is when it was last found to be current.
	caughtUp time.Duration
}

type delivery struct {
	cause sim.EventID
	take  func()
}

// mirror returns the mirror of the objects that the request selects.
func (x *exchange) mirror(source Source) *mirror {
	wanted := interest{x.selection(), x.request}
	for _, m := range x.mirrors {
		if m.id == wanted.id {
			m.abandoned = false
			return m
		}
	}
	if source.Topic == nil {
		source.Topic = x.Server.Topic(x.request)
	}
	m := &mirror{Life: x.Life, interest: wanted, feed: source.Feed, topic: source.Topic, heartbeat: x.heartbeat}
	m.painted = annotate.On(x.Kernel) && !source.Feed.Hidden && !source.Unpainted
	x.mirrors = append(x.mirrors, m)
	if m.painted && !slices.ContainsFunc(x.interests, func(i interest) bool { return i.id == wanted.id }) {
		x.interests = append(x.interests, wanted)
		for _, object := range m.topic.List().Items {
			x.noteTruth(api.Author{}, api.Initial(object))
		}
	}
	return m
}

func (m *mirror) stir() {
	if !m.heartbeat {
		m.Process.stir()
	}
}

func (m *mirror) current() bool {
	return m.abandoned || (len(m.backlog) == 0 && m.watch != nil && m.watch.Current())
}

func (m *mirror) lagging() bool {
	if m.current() {
		m.caughtUp = m.Kernel.Elapsed()
	}
	return m.Kernel.Elapsed()-m.caughtUp > lagLimit
}

// Current reports whether every informer is connected and has been told of every
// change, heartbeats apart.
func (l *Life) Current() bool {
	return !slices.ContainsFunc(l.mirrors, func(m *mirror) bool { return !m.heartbeat && !m.current() })
}

// Lagging reports whether an informer has been behind for some time. It goes by the
// moments at which it is asked, and those at which the informer takes in a change.
func (l *Life) Lagging() (lagging bool) {
	for _, m := range l.mirrors {
		lagging = m.lagging() || lagging
	}
	return lagging
}

func (m *mirror) covers(key *api.Key) bool {
	return m.seen != nil && !m.abandoned && m.request.Ref.Kind == key.Kind
}

// Cached is the version of an object that an informer was last told of, or nil.
func (l *Life) Cached(key *api.Key) api.Object {
	for _, m := range l.mirrors {
		if m.covers(key) && m.selected(m.seen.Get(key)) != nil {
			return m.seen.Get(key)
		}
	}
	return nil
}

// Behind yields what each informer that is behind the store for an object has of it,
// and what it ought to have. Either is nil for an object that is missing or not selected.
func (l *Life) Behind(key *api.Key) iter.Seq2[api.Object, api.Object] {
	return func(yield func(cached, actual api.Object) bool) {
		stored := l.Store.Get(key)
		for _, m := range l.mirrors {
			if !m.covers(key) || m.seen.Get(key) == stored {
				continue
			}
			cached, actual := m.selected(m.seen.Get(key)), m.selected(stored)
			if cached != actual && !yield(cached, actual) {
				return
			}
		}
	}
}

// consume runs take in its turn, unless the feed is paused.
func (m *mirror) consume(take func()) {
	m.backlog = append(m.backlog, delivery{m.Kernel.Cause(), take})
	m.feed.Consumer.Thread().At(0, func() {
		next := m.backlog[0]
		m.backlog = m.backlog[1:]
		m.Kernel.Because(next.cause)
		next.take()
		m.lagging()
	})
}

func (m *mirror) replace(list api.List) {
	m.stir()
	fresh, old := &api.Table[api.Object]{}, m.seen
	for _, object := range list.Items {
		*fresh.At(object.Metadata().Key) = object
	}
	m.seen = fresh
	if m.feed.Hidden {
		return
	}
	if old == nil {
		old = &api.Table[api.Object]{}
		sim.Emit(m.thread, sim.Kind(spec.InformerListed), m.feed.Name, sim.Text("fills its cache of "+m.request.Resource))
	} else {
		sim.Emit(m.thread, sim.Kind(spec.InformerRelisted), m.feed.Name, sim.Text("lists "+m.request.Resource+" afresh"))
	}
	annotate.State(m.Kernel, m.feed.Name, "synced", sim.Healthy)
	// Only the topic of a whole kind keeps the names of objects that are gone.
	for _, key := range m.Store.Topic(m.topic.Kind).Keys() {
		was := m.selected(old.Get(key))
		m.noteBelief(key, was)
		if was != nil && fresh.Get(key) == nil {
			sim.Emit(m.thread, sim.Kind(spec.InformerTombstone), key.Path, sim.Text("finds that "+key.Path+" went unseen"))
		}
	}
}

func (m *mirror) apply(change *api.Change) {
	if m.seen == nil {
		return
	}
	was := m.seen.Get(change.Key)
	*m.seen.At(change.Key) = change.New
	if m.painted {
		m.noteBelief(change.Key, m.selected(was))
	}
}

// selected is the object, or nil if the informer leaves it out.
func (m *mirror) selected(object api.Object) api.Object {
	if m.Server.Selects(m.request, object) {
		return object
	}
	return nil
}

func (m *mirror) noteBelief(key *api.Key, was api.Object) {
	if !m.painted {
		return
	}
	if is := m.selected(m.seen.Get(key)); is != was {
		annotate.Belief(m.Kernel, m.name, key.Path, Describe(is))
	}
}

func (p *Process) noteTruth(_ api.Author, change *api.Change) {
	key := change.Key
	watched := func(object api.Object) bool {
		return slices.ContainsFunc(p.interests, func(i interest) bool {
			return i.request.Ref.Kind == key.Kind && p.Server.Selects(i.request, object)
		})
	}
	if watched(change.New) {
		annotate.Truth(p.Kernel, p.name, key.Path, Describe(change.New))
	} else if watched(change.Old) {
		annotate.Truth(p.Kernel, p.name, key.Path, "")
	}
}

// Describe names a version of an object, as a program's own logs would. It is empty for nil.
func Describe(object api.Object) string {
	if object == nil {
		return ""
	}
	m := object.Metadata()
	text := fmt.Sprintf("version %d, UID %.8s", m.Version, rest.UID(m.UID))
	if m.Deleting() {
		text += ", terminating"
	}
	return text
}
