package ctrlruntime

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/labels"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/host/guest"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// read is a get or a list from the cache.
type read struct {
	*life
	reconcile *Reconcile
	// ref has no name for a list.
	ref    spec.Ref
	labels labels.Selector
	// items is what a list returned.
	items        []spec.Ref
	detail, site string
}

func (l *life) newRead(ctx context.Context, ref spec.Ref) *read {
	return &read{life: l, reconcile: l.reconcileOf(ctx), ref: ref, site: l.RecordedSite(), detail: "read " + string(ref.Kind) + "/" + ref.Namespace + "/" + ref.Name}
}

// StaleRead is a read of a cache that was behind the store for one object.
type StaleRead struct {
	Key *api.Key
	// Cached or Actual is nil if there is no such object.
	Cached, Actual api.Object
	Event          sim.EventID
}

// Believed and Truth put the two sides in words.
func (s *StaleRead) Believed() string { return existence(s.Key, s.Cached) }

// Truth is the other side of [StaleRead.Believed].
func (s *StaleRead) Truth() string { return existence(s.Key, s.Actual) }

func existence(key *api.Key, object api.Object) string {
	if object == nil {
		return key.Path + " does not exist"
	}
	return key.Path + " exists (" + guest.Describe(object) + ")"
}

// weight ranks being wrong about which object exists above being a version behind.
func (s *StaleRead) weight() int {
	switch {
	case s == nil:
		return 0
	case uidOf(s.Cached) == uidOf(s.Actual):
		return 1
	}
	return 2
}

func uidOf(object api.Object) api.UID {
	if object == nil {
		return 0
	}
	return object.Metadata().UID
}

func (r *read) done() { r.post(r.reconcile, guest.PhaseResult, r.detail, r.record) }

// record emits the read. Only a stale one becomes the cause of what follows.
func (r *read) record() {
	object, keys := string(r.ref.Kind), r.Store.Topic(r.ref.Kind).Keys()
	if r.ref.Name != "" {
		keys = []*api.Key{r.Store.Key(r.ref)}
		object, r.items = keys[0].Path, []spec.Ref{r.ref}
	}
	var stale *StaleRead
	for _, key := range keys {
		if s := r.compare(key); s.weight() > stale.weight() {
			stale = s
		}
	}
	id := sim.Emit(r.thread, sim.Kind(spec.OperatorRead), object, readNote{r.ref, r.site, stale})
	if stale != nil {
		stale.Event = id
	}
	rec := r.reconcile
	if rec == nil {
		return
	}
	if stale != nil && stale.weight() >= rec.Stale.weight() {
		rec.Stale, rec.task.Cause = stale, id
	}
	for _, ref := range r.items {
		key := r.Store.Key(ref)
		rec.see(key, Observation{Object: r.cached(key), Event: id}, r.ref.Name != "")
	}
}

// cached is the version of an object that the cache goes by, or nil. One that its
// selectors rightly leave out counts as known.
func (r *read) cached(key *api.Key) api.Object {
	if stale := r.compare(key); stale != nil {
		return stale.Cached
	}
	return r.Store.Get(key)
}

// compare is nil if the cache is right about an object, or the read does not ask.
func (r *read) compare(key *api.Key) *StaleRead {
	for cached, actual := range r.guest.Behind(key) {
		if r.asksFor(cached) || r.asksFor(actual) {
			return &StaleRead{Key: key, Cached: cached, Actual: actual}
		}
	}
	return nil
}

// asksFor cannot apply field indexes, which are the user's own functions.
func (r *read) asksFor(object api.Object) bool {
	if object == nil {
		return false
	}
	m := object.Metadata()
	return (r.ref.Namespace == "" || r.ref.Namespace == m.Key.Namespace) && (r.labels == nil || r.labels.Matches(m.Labels))
}

type readNote struct {
	ref   spec.Ref
	site  string
	stale *StaleRead
}

func (n readNote) String() string {
	text := "reads " + n.ref.String()
	if n.ref.Name == "" {
		text = fmt.Sprintf("lists every %s", n.ref.Kind)
	}
	switch s := n.stale; {
	case s == nil:
		text += " from its cache"
	case s.Cached == nil:
		text += " from a stale cache, which lacks " + n.stalePath()
	case s.Actual == nil:
		text += " from a stale cache, which still has " + n.stalePath() + " after its deletion"
	case s.weight() > 1:
		text += " from a stale cache, which has an earlier namesake of " + n.stalePath()
	default:
		text += " from a stale cache, which has an old version of " + n.stalePath()
	}
	return guest.WithSite(text, n.site)
}

func (n readNote) stalePath() string {
	if n.ref.Name != "" {
		return "it"
	}
	return n.stale.Key.Path
}
