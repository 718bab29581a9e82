package api

import (
	"time"

	"example.com/simrun/scenarios/spec"
)

// DeleteOptions are the options of a delete request.
type DeleteOptions struct {
	// UID, unless zero, is a precondition.
	UID UID
	// Grace, unless nil, replaces a pod's own grace period.
	Grace   *time.Duration
	Cascade spec.Cascade
}

// Force is the options of a deletion with no grace period.
func Force(uid UID) DeleteOptions { return DeleteOptions{UID: uid, Grace: new(time.Duration)} }

// Delete removes an object, or marks it if it has finalizers or a grace period.
// It stands for the generic registry's Store.Delete and rest.BeforeDelete, and
// returns the object's last version.
func (s *Store) Delete(by Author, key *Key, options DeleteOptions) (Object, error) {
	old := key.current
	if old == nil {
		return nil, ErrNotFound
	}
	was := old.Metadata()
	if options.UID != 0 && options.UID != was.UID {
		return nil, ErrConflict
	}
	grace, graceful := s.graceFor(old, options)
	if was.Deleting() && grace >= was.Deletion.Grace {
		return old, nil
	}
	marked := old.Clone()
	m := marked.Metadata()
	m.Deletion = &Deletion{At: s.kernel.Elapsed(), Grace: grace}
	if !was.Deleting() && m.Generation > 0 {
		m.Generation++
	}
	switch options.Cascade {
	case spec.Orphan:
		m.Hold(OrphanFinalizer)
	case spec.Foreground:
		m.Hold(ForegroundFinalizer)
	case spec.Background:
	}
	if grace > 0 || len(m.Finalizers) > 0 {
		s.announce(by, spec.APIDeleted, old, marked)
		s.commit(by, old, marked)
		return marked, nil
	}
	s.announce(by, spec.APIDeleted, old, nil)
	if graceful && !was.Deleting() {
		// Watchers see even a forced delete as an update and then a removal.
		s.commit(by, old, marked)
		old = marked
	}
	s.commit(by, old, nil)
	return old, nil
}

// graceFor is the grace that a deletion grants, and whether the kind has any.
func (s *Store) graceFor(object Object, options DeleteOptions) (time.Duration, bool) {
	pod := As[*Pod](object)
	switch {
	case pod == nil || !s.graceful:
		return 0, false
	case pod.Node == "" || pod.Status.Phase == Failed:
		return 0, true
	case options.Grace != nil:
		return *options.Grace, true
	case pod.Deleting():
		return pod.Deletion.Grace, true
	}
	return pod.Template.Grace, true
}
