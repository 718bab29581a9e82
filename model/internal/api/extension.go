package api

import (
	"time"

	"example.com/simrun/scenarios/spec"
)

// Removal is what a deletion through the HTTP API would do. Unlike
// [Store.Delete], it allows for a dry run, and for a repeated deletion that
// changes the collector's finalizers or shortens the grace period.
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
		m.Deletion, graceful = &Deletion{At: was.Deletion.At, Grace: *options.Grace}, true
	}
	if !graceful && !held {
		return Removal{Last: old, Gone: true}
	}
	return Removal{Last: marked, Gone: !held && m.Deletion.Grace == 0}
}

// Remove carries out a plan that was made from the current version.
func (s *Store) Remove(by Author, plan Removal) {
	old := plan.Last.Metadata().Key.current
	switch {
	case plan.Gone:
		s.announce(by, spec.APIDeleted, old, nil)
	case plan.Last != old:
		s.announce(by, spec.APIDeleted, old, plan.Last)
	}
	if plan.Last != old {
		s.commit(by, old, plan.Last)
	}
	if plan.Gone {
		s.commit(by, plan.Last, nil)
	}
}

func (m *Meta) holdIf(f Finalizer, wanted bool) {
	if wanted {
		m.Hold(f)
	} else {
		m.Release(f)
	}
}
