package api

import (
	"time"

	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// DeleteOptions are the options of a delete request.
type DeleteOptions struct {
	// UID and Version, unless zero, are preconditions.
	UID     UID
	Version Version
	// Grace, unless nil, replaces a pod's own grace period.
	Grace   *time.Duration
	Cascade spec.Cascade
}

func (o DeleteOptions) allow(m *Meta) bool {
	return (o.UID == 0 || o.UID == m.UID) && (o.Version == 0 || o.Version == m.Version)
}

// Delete removes an object, or marks it if it has finalizers or a grace period.
// It returns the object's last version.
func (s *Store) Delete(by Author, key *Key, options DeleteOptions) (Object, error) {
	switch {
	case key.current == nil:
		return nil, ErrNotFound
	case !options.allow(key.current.Metadata()):
		return nil, ErrConflict
	}
	plan := s.PlanRemoval(key.current, options)
	s.Remove(by, plan)
	return plan.Last, nil
}

// Removal is what a deletion would do. A repeated one can change the collector's
// finalizers, or shorten the grace period.
type Removal struct {
	// Last is the object's last version. It is a new one if the object is marked.
	Last Object
	// Gone says that the object leaves the store.
	Gone bool
}

// PlanRemoval stands for rest.BeforeDelete and the generic registry's
// updateForGracefulDeletionAndFinalizers. It changes nothing.
func (s *Store) PlanRemoval(old Object, options DeleteOptions) Removal {
	was, marked := old.Metadata(), old.Clone()
	m := marked.Metadata()
	m.holdIf(OrphanFinalizer, options.Cascade == spec.Orphan)
	m.holdIf(ForegroundFinalizer, options.Cascade == spec.Foreground)
	held, graceful := len(m.Finalizers) > 0, false
	switch {
	case !was.Deleting():
		var grace time.Duration
		grace, graceful = s.graceFor(old, options)
		m.Deletion = &Deletion{At: s.kernel.Elapsed(), Grace: grace}
		m.Generation++
	case was.Deletion.Grace == 0:
		if m.Has(OrphanFinalizer) == was.Has(OrphanFinalizer) && m.Has(ForegroundFinalizer) == was.Has(ForegroundFinalizer) {
			marked = old
		}
	case options.Grace == nil || *options.Grace >= was.Deletion.Grace:
		return Removal{Last: old}
	default:
		m.Deletion, graceful = s.shortened(*was.Deletion, *options.Grace), true
	}
	if !graceful && !held {
		return Removal{Last: old, Gone: true}
	}
	return Removal{Last: marked, Gone: !held && m.Deletion.Grace == 0}
}

// shortened is a deletion with less grace. A graceful one stays so, even if its time is up.
func (s *Store) shortened(d Deletion, grace time.Duration) *Deletion {
	d.Grace = grace
	now := s.kernel.Elapsed()
	if s.deadlineFloor && d.Deadline() < now {
		d.Grace = min(grace, time.Second)
		d.Late = now - d.At - d.Grace
	}
	return &d
}

// Remove carries out a plan that was made from the current version. Watchers
// see even a pod's forced delete as an update and then a removal.
func (s *Store) Remove(by Author, plan Removal) {
	m := plan.Last.Metadata()
	old := m.Key.current
	if by.Name == spec.TaintEvictionController && !old.Metadata().Deleting() {
		sim.EmitAs(s.kernel, by.Name, sim.Kind(spec.PodEvicted), m.Key.Path, evictionNote{pod: m.Key})
	}
	switch {
	case plan.Gone:
		s.announce(by, spec.APIDeleted, m.Key, old, nil)
	case plan.Last != old:
		s.announce(by, spec.APIDeleted, m.Key, old, plan.Last)
	}
	if plan.Last != old {
		s.commit(by, m, old, plan.Last)
	}
	if plan.Gone {
		s.commit(by, m, plan.Last, nil)
	}
}

func (m *Meta) holdIf(f Finalizer, wanted bool) {
	if wanted {
		m.Hold(f)
	} else if m.Has(f) {
		m.Release(f)
	}
}

// graceFor is the grace that a deletion grants, and whether the kind has any.
func (s *Store) graceFor(object Object, options DeleteOptions) (time.Duration, bool) {
	pod := As[*Pod](object)
	switch {
	case pod == nil || !s.graceful:
		return 0, false
	case pod.Node == "" || pod.Status.Phase.Terminal():
		return 0, true
	case options.Grace != nil:
		return *options.Grace, true
	}
	return pod.Template.Grace, true
}
