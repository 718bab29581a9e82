package api

import (
	"errors"
	"time"

	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// The errors of requests.
var (
	ErrNotFound    = errors.New("not found")
	ErrExists      = errors.New("already exists")
	ErrConflict    = errors.New("conflict")
	ErrUnavailable = errors.New("API server unreachable")
	ErrInjected    = errors.New("injected failure")
	ErrTimeout     = errors.New("timed out")
	ErrExpired     = errors.New("connection broken")
)

// Author says who makes a write.
type Author struct {
	Name string
	// Basis is the version of the owner that the author's sync read, if any.
	Basis Object
	// Evicts is set on the deletion that the Eviction API makes.
	Evicts bool
}

// Change is one write, as the store applied it. It is shared, and never changes.
type Change struct {
	Key *Key
	// Old is nil for a creation, and New for a removal.
	Old, New Object
	Version  Version
	At       time.Duration
	Cause    sim.EventID
}

// Initial presents an object of the start as a creation.
func Initial(object Object) *Change { return &Change{Key: object.Metadata().Key, New: object} }

// Object is the new version or, for a removal, the last one.
func (c *Change) Object() Object {
	if c.New != nil {
		return c.New
	}
	return c.Old
}

// Type is how a watch reports the change.
func (c *Change) Type() spec.WatchEvent {
	switch {
	case c.Old == nil:
		return spec.Added
	case c.New == nil:
		return spec.Deleted
	}
	return spec.Updated
}

// Store holds the true state of the API. Its methods act at once; processes
// reach it through a [Client] or a [Feed].
type Store struct {
	kernel   *sim.Kernel
	graceful bool
	// deadlineFloor keeps a shortened grace from ending in the past, and resizes lets a pod's requests change.
	deadlineFloor, resizes bool

	// history is how much of its past a topic keeps, at the least.
	history time.Duration
	hushed  spec.Kind // empty if every write has its event

	version   Version
	serial    uint64 // feeds UIDs and generated names
	kinds     []*Topic
	byNode    map[string]*Topic
	admission []Admission
	observers []func(Author, *Change)
}

// NewStore returns an empty store. If graceful is set, a bound pod outlives its
// deletion until its kubelet confirms.
func NewStore(k *sim.Kernel, graceful bool) *Store {
	return &Store{kernel: k, graceful: graceful, deadlineFloor: true, resizes: true, history: defaultHistory, version: 1, byNode: map[string]*Topic{}}
}

// Get returns the current object, or nil.
func (s *Store) Get(key *Key) Object { return key.current }

// Owner returns the object that a reference names, or nil if it has gone or been replaced.
func (s *Store) Owner(ref Owner) Object {
	if owner := ref.Key.current; owner != nil && owner.Metadata().UID == ref.UID {
		return owner
	}
	return nil
}

// Version is the version of the latest write.
func (s *Store) Version() Version { return s.version }

// Observe has fn told of every change, directly after it.
func (s *Store) Observe(fn func(Author, *Change)) { s.observers = append(s.observers, fn) }

// Seed stores an object as part of the state at the start, telling nobody.
func (s *Store) Seed(object Object) {
	m := object.Metadata()
	s.identify(m)
	s.version++
	m.Version, m.Created = s.version, LongAgo+time.Duration(s.version)*time.Millisecond
	m.Key.current = object
	if node := nodeOf(object); node != "" {
		s.PodsOn(node).enter(m.Key)
	}
}

func (s *Store) identify(m *Meta) {
	m.UID, m.Generation, m.Created = s.NextUID(), 1, s.kernel.Elapsed()
	s.serial++
}

// NextUID is the UID of the next object to be created or seeded, provided that no
// name is generated first. A Job's selector holds its UID before it is stored.
func (s *Store) NextUID() UID { return UID(hashNumber(1, s.serial+1) | 1) }

// Create stores a new object, which then belongs to the store.
func (s *Store) Create(by Author, object Object) (Object, error) {
	m := object.Metadata()
	if m.Key.current != nil {
		return nil, ErrExists
	}
	if err := s.admit(by, nil, object); err != nil {
		return nil, err
	}
	s.identify(m)
	s.announce(by, spec.APICreated, m.Key, nil, object)
	s.commit(by, m, nil, object)
	return object, nil
}

// Update replaces an object with a changed clone of it. It fails with
// ErrConflict unless the clone is of the current version, or its Version is zero.
// Taking the last finalizer from an object with no grace left removes it.
func (s *Store) Update(by Author, object Object) (Object, error) {
	m := object.Metadata()
	old := m.Key.current
	if old == nil {
		return nil, ErrNotFound
	}
	was := old.Metadata()
	if m.UID != was.UID || (m.Version != 0 && m.Version != was.Version) {
		return nil, ErrConflict
	}
	if err := s.admit(by, old, object); err != nil {
		return nil, err
	}
	if !object.sameSpec(old) {
		m.Generation = was.Generation + 1
	}
	if m.Deleting() && m.Deletion.Grace == 0 && len(m.Finalizers) == 0 {
		s.announce(by, spec.APIDeleted, m.Key, old, nil)
		s.commit(by, was, old, nil)
		return object, nil
	}
	kind := spec.APIUpdated
	if before, after := Replicas(old), Replicas(object); after > before {
		kind = spec.APIScaledUp
	} else if after < before {
		kind = spec.APIScaledDown
	}
	s.announce(by, kind, m.Key, old, object)
	s.commit(by, m, old, object)
	return object, nil
}

// Patch changes the current version of an object, provided that it has the
// given UID. edit is handed a clone, and reports whether it changed anything.
func (s *Store) Patch(by Author, key *Key, uid UID, edit func(Object) bool) (Object, error) {
	switch {
	case key.current == nil:
		return nil, ErrNotFound
	case key.current.Metadata().UID != uid:
		return nil, ErrConflict
	}
	clone := key.current.Clone()
	changed := edit(clone)
	if !changed {
		return key.current, nil
	}
	return s.Update(by, clone)
}

// Hush has creations and updates of a kind pass with no event, as heartbeats should.
func (s *Store) Hush(kind spec.Kind) { s.hushed = kind }

func (s *Store) announce(by Author, kind spec.Event, key *Key, old, updated Object) {
	if kind != spec.APIDeleted && key.Kind == s.hushed {
		s.kernel.Because(0)
		return
	}
	sim.EmitAs(s.kernel, by.Name, sim.Kind(kind), key.Path, writeNote{old, updated})
	if key.Kind != spec.KindPod {
		s.announceMilestones(by, key, old, updated)
	}
}

// commit makes a write. m is the metadata of updated or, if that is nil, of old.
func (s *Store) commit(by Author, m *Meta, old, updated Object) {
	s.version++
	if updated != nil {
		m.Version = s.version
	}
	key := m.Key
	change := &Change{Key: key, Old: old, New: updated, Version: s.version, At: s.kernel.Elapsed(), Cause: s.kernel.Cause()}
	key.current = updated
	key.topic.publish(change)
	if key.own != nil {
		key.own.publish(change)
	}
	if node := nodeOf(change.Object()); node != "" {
		s.publishOnNode(node, change)
	}
	for _, observe := range s.observers {
		observe(by, change)
	}
	s.kernel.Because(change.Cause)
}

// publishOnNode reports a change as a watch with a field selector sees it:
// binding a pod adds it.
func (s *Store) publishOnNode(node string, change *Change) {
	key, topic := change.Key, change.Key.node
	if nodeOf(change.Old) == "" {
		topic = s.PodsOn(node)
		change = Copy(change)
		change.Old = nil
		topic.enter(key)
	}
	if change.New == nil {
		topic.leave(key)
	}
	topic.publish(change)
}

func nodeOf(object Object) string {
	if pod := As[*Pod](object); pod != nil {
		return pod.Node
	}
	return ""
}
