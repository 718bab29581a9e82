package guest

import (
	"fmt"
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
	*life
	interest
	feed *api.Feed
	// seen is nil until the first list. It also has objects that are not selected.
	seen  *api.Table[api.Object]
	watch *api.Watch
	// backlog is what has arrived and waits for the feed's consumer.
	backlog   []delivery
	abandoned bool
	// caughtUp is when it was last found to be current.
	caughtUp time.Duration
}

type delivery struct {
	cause sim.EventID
	take  func()
}

// mirror returns the mirror of the objects that the request selects.
func (x *exchange) mirror() *mirror {
	wanted := interest{x.selection(), x.request}
	for _, m := range x.mirrors {
		if m.id == wanted.id {
			m.abandoned = false
			return m
		}
	}
	m := &mirror{life: x.life, interest: wanted, feed: x.host.Feed(x.request.Resource)}
	x.mirrors = append(x.mirrors, m)
	if annotate.On(x.Kernel) && !slices.ContainsFunc(x.interests, func(i interest) bool { return i.id == wanted.id }) {
		x.interests = append(x.interests, wanted)
		for _, object := range x.Server.Topic(x.request).List().Items {
			x.noteTruth(api.Author{}, api.Initial(object))
		}
	}
	return m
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

// Lagging reports whether a cache of the process has been behind for some time. It goes
// by the moments at which it is asked, and those at which the cache takes in a change.
func (p *Process) Lagging() (lagging bool) {
	if p.life != nil {
		for _, m := range p.life.mirrors {
			lagging = m.lagging() || lagging
		}
	}
	return lagging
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
	m.listed()
	m.stir()
	annotate.State(m.Kernel, m.feed.Name, "synced", sim.Healthy)
	fresh, old := &api.Table[api.Object]{}, m.seen
	for _, object := range list.Items {
		*fresh.At(object.Metadata().Key) = object
	}
	if m.seen = fresh; old == nil {
		old = &api.Table[api.Object]{}
	}
	for _, key := range m.Server.Topic(m.request).Keys() {
		was := m.selected(old.Get(key))
		if m.noteBelief(key, was); was != nil && fresh.Get(key) == nil {
			sim.Emit(m.thread, sim.Kind(spec.InformerTombstone), key.Path, sim.Text("finds that "+key.Path+" went unseen"))
		}
	}
}

func (m *mirror) apply(change *api.Change) {
	if m.seen != nil {
		key := change.Key
		was := m.selected(m.seen.Get(key))
		*m.seen.At(key) = change.New
		m.noteBelief(key, was)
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
	if !annotate.On(m.Kernel) {
		return
	}
	if is := m.selected(m.seen.Get(key)); is != was {
		annotate.Belief(m.Kernel, m.Name(), key.Path, edition(is))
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
		annotate.Truth(p.Kernel, p.Name(), key.Path, edition(change.New))
	} else if watched(change.Old) {
		annotate.Truth(p.Kernel, p.Name(), key.Path, "")
	}
}

// edition names a version of an object, as the operator's own logs would.
func edition(object api.Object) string {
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

// listed reports a feed's snapshot.
func (m *mirror) listed() {
	if m.seen == nil {
		sim.Emit(m.thread, sim.Kind(spec.InformerListed), m.feed.Name, sim.Text("fills its cache of "+m.request.Resource))
	} else {
		sim.Emit(m.thread, sim.Kind(spec.InformerRelisted), m.feed.Name, sim.Text("lists "+m.request.Resource+" afresh"))
	}
}
