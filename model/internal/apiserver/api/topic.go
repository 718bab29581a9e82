package api

import (
	"cmp"
	"slices"
	"time"

	"example.com/simrun/scenarios/spec"
)

// Topic is a set of objects that can be listed and watched: one kind, the pods
// of one node, or one object. A change reaches only the watchers of its topics.
type Topic struct {
	Kind spec.Kind

	resource spec.Resource // of a kind's topic
	number   int           // of a kind's topic: its place in Store.kinds
	store    *Store
	keys     []*Key                 // in order of Index
	highest  int                    // the greatest Index that has entered
	named    map[qualifiedName]*Key // of a kind's topic

	// log has every change after the version compacted. A position in it also counts
	// the changes that have been dropped from its front.
	log       []*Change
	dropped   int
	compacted Version
	watches   []*Watch
	bookmarks []bookmark
}

// Topic is all the objects of a kind.
func (s *Store) Topic(kind spec.Kind) *Topic {
	for _, t := range s.kinds {
		if t.Kind == kind {
			return t
		}
	}
	if canonical := kind.Canonical(); canonical != kind {
		return s.Topic(canonical)
	}
	t := &Topic{Kind: kind, resource: ResourceOf(kind), number: len(s.kinds), store: s}
	s.kinds = append(s.kinds, t)
	return t
}

// Topics lists the topic of every kind that has been named so far.
func (s *Store) Topics() []*Topic { return s.kinds }

// PodsOn is the pods bound to a node.
func (s *Store) PodsOn(node string) *Topic {
	t := s.byNode[node]
	if t == nil {
		t = &Topic{Kind: spec.KindPod, store: s}
		s.byNode[node] = t
	}
	return t
}

// Only is one object. It has no history from before the first call.
func (s *Store) Only(key *Key) *Topic {
	if key.own == nil {
		key.own = &Topic{Kind: key.Kind, store: s, keys: []*Key{key}}
	}
	return key.own
}

// Keys lists the names in the topic. That of a kind keeps the names of objects
// that are gone.
func (t *Topic) Keys() []*Key { return t.keys }

func byIndex(a, b *Key) int { return cmp.Compare(a.Index, b.Index) }

func (t *Topic) enter(key *Key) {
	key.node = t
	i := len(t.keys)
	if key.Index < t.highest {
		i, _ = slices.BinarySearchFunc(t.keys, key, byIndex)
	}
	t.keys, t.highest = slices.Insert(t.keys, i, key), max(t.highest, key.Index)
}

func (t *Topic) leave(key *Key) {
	if i := slices.Index(t.keys, key); i >= 0 {
		t.keys = slices.Delete(t.keys, i, i+1)
	}
}

func (t *Topic) publish(change *Change) {
	if len(t.log) == cap(t.log) {
		if len(t.log) >= compactFrom {
			t.compact()
		}
		// Most logs stay short, so the first few steps of growth are long ones.
		t.log = slices.Grow(t.log, max(8, len(t.log), min(3*len(t.log), 128)))
	}
	t.log = append(t.log, change)
	for _, w := range t.watches {
		if w.cursor == t.end()-1 { // any other is already waiting for an earlier event
			w.expect()
		}
	}
}

// List is a snapshot, in the order of its keys' Index.
type List struct {
	Items   []Object
	Version Version
	// Stale is set if a lagging replica made it. Only the trace may know that.
	Stale bool
}

// List is the topic's current objects.
func (t *Topic) List() List {
	items := make([]Object, 0, len(t.keys))
	for _, key := range t.keys {
		if key.current != nil {
			items = append(items, key.current)
		}
	}
	return List{Items: items, Version: t.store.version}
}

// listAsOf is the topic as it stood at an earlier time, within the store's history.
func (t *Topic) listAsOf(at time.Duration) List {
	list := t.List()
	list.Stale = true
	for _, change := range slices.Backward(t.log) {
		if change.At <= at {
			break
		}
		list.Version = change.Version - 1
		i, found := slices.BinarySearchFunc(list.Items, change.Key,
			func(o Object, key *Key) int { return byIndex(o.Metadata().Key, key) })
		switch {
		case change.Old == nil:
			list.Items = slices.Delete(list.Items, i, i+1)
		case found:
			list.Items[i] = change.Old
		default:
			list.Items = slices.Insert(list.Items, i, change.Old)
		}
	}
	return list
}

// after is the position in the log of the first change past a version.
func (t *Topic) after(v Version) int {
	i, _ := slices.BinarySearchFunc(t.log, v+1, func(c *Change, v Version) int { return cmp.Compare(c.Version, v) })
	return t.dropped + i
}

// end is the position that the next change will have.
func (t *Topic) end() int { return t.dropped + len(t.log) }

func (t *Topic) at(position int) *Change { return t.log[position-t.dropped] }
