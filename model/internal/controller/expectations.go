package controller

import (
	"slices"
	"time"

	"example.com/simrun/model/internal/annotate"
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// Expectations stands for ControllerExpectations and, when victims are tracked
// by name, for UIDTrackingControllerExpectations. Expiry is noticed on a read and
// wakes nobody.
type Expectations struct {
	thread  sim.Thread
	clock   sim.Clock
	config  *timing.Config
	records api.Map[*expectation]
}

// expectation counts the creations and deletions that a controller has asked for
// and not yet seen. The counts may go negative.
type expectation struct {
	adds, deletes int
	// victims is the deletes not yet seen, if they are tracked by name.
	victims []*api.Key
	since   time.Time
	timeout time.Duration
}

// NewExpectations returns an empty store, whose events are those of t.
func NewExpectations(t sim.Thread, config *timing.Config) Expectations {
	return Expectations{thread: t, clock: t.Kernel(), config: config}
}

func (r *expectation) fulfilled() bool { return r.adds <= 0 && r.deletes <= 0 }

func (e *Expectations) expired(r *expectation) bool { return e.clock.Since(r.since) > r.timeout }

// get reads a record. The TTL store hides an expired one and deletes it in the
// background, by key, whatever has been stored there by then.
func (e *Expectations) get(key *api.Key) *expectation {
	r := e.records.Get(key)
	if r == nil || e.config.ExpectationsStore != spec.StoreRacyTTL || !e.expired(r) {
		return r
	}
	e.giveUp(key, r)
	e.thread.After(e.config.Step, func() {
		if fresh := e.records.Get(key); fresh != nil && fresh != r {
			e.emit(spec.ExpectationsErased, key, fresh)
		}
		e.Clear(key)
	})
	return nil
}

// Satisfied reports whether a sync may act on its caches.
func (e *Expectations) Satisfied(key *api.Key) bool {
	r := e.get(key)
	switch {
	case r == nil || r.fulfilled():
		return true
	case e.expired(r):
		e.giveUp(key, r)
		return true
	}
	return false
}

func (e *Expectations) giveUp(key *api.Key, r *expectation) {
	e.emit(spec.ExpectationsExpired, key, r)
	if !r.fulfilled() {
		e.emit(spec.ExpectationsAbandoned, key, r)
	}
}

// HeldBack reports that a key's record has put off a sync's work.
func (e *Expectations) HeldBack(key *api.Key) {
	if r := e.records.Get(key); r != nil && !r.fulfilled() {
		e.emit(spec.ExpectationsPending, key, r)
	}
}

// Set overwrites both counts and restarts the clock.
func (e *Expectations) Set(key *api.Key, adds, deletes int) {
	r := &expectation{adds: adds, deletes: deletes, since: e.clock.Now(), timeout: e.thread.Draw(e.config.Expiry)}
	*e.records.At(key) = r
	if !r.fulfilled() {
		e.emit(spec.ExpectationsSet, key, r)
	}
}

// ExpectDeletes is Set for the deletion of some pods.
func (e *Expectations) ExpectDeletes(key *api.Key, victims []*api.Pod) {
	e.Set(key, 0, len(victims))
	r := e.records.Get(key)
	if e.config.DeleteTracking == spec.TrackByName {
		r.victims = make([]*api.Key, len(victims))
		for i, pod := range victims {
			r.victims[i] = pod.Key
		}
	}
}

// Raise adds to the counts of a record, if there is one, and leaves its clock.
func (e *Expectations) Raise(key *api.Key, adds, deletes int) {
	if r := e.get(key); r != nil {
		r.adds, r.deletes = r.adds+adds, r.deletes+deletes
		if adds > 0 || deletes > 0 {
			e.emit(spec.ExpectationsSet, key, r)
		}
	}
}

// Lower takes from the counts, as Raise adds to them.
func (e *Expectations) Lower(key *api.Key, adds, deletes int) { e.Raise(key, -adds, -deletes) }

// DeletionObserved ticks off a delete: any delete, or each named victim once.
func (e *Expectations) DeletionObserved(key, pod *api.Key) {
	if e.config.DeleteTracking == spec.TrackCount {
		e.Lower(key, 0, 1)
	} else if r := e.get(key); r != nil {
		if i := slices.Index(r.victims, pod); i >= 0 {
			r.victims = slices.Delete(r.victims, i, i+1)
			r.deletes--
		}
	}
}

// Clear deletes a record.
func (e *Expectations) Clear(key *api.Key) { *e.records.At(key) = nil }

func (e *Expectations) emit(kind spec.Event, key *api.Key, r *expectation) {
	sim.Emit(e.thread, sim.Kind(kind), key.Path, expectationNote{kind, key, r.adds, r.deletes})
}

type expectationNote struct {
	kind          spec.Event
	key           *api.Key
	adds, deletes int
}

func (n expectationNote) String() string {
	creations, deletions := annotate.Count(n.adds, "creation"), annotate.Count(n.deletes, "deletion")
	what := creations + " and " + deletions
	if n.adds <= 0 {
		what = deletions
	} else if n.deletes <= 0 {
		what = creations
	}
	switch n.kind {
	case spec.ExpectationsSet:
		return "expects to see " + what + " for " + n.key.Path
	case spec.ExpectationsPending:
		return "leaves " + n.key.Path + " alone, still waiting to see " + what
	case spec.ExpectationsErased:
		return "erases the fresh expectation of " + what + " for " + n.key.Path + ", meaning to delete an expired one"
	case spec.ExpectationsExpired:
		return "finds its expectation for " + n.key.Path + " expired"
	}
	return "gives up waiting to see " + what + " for " + n.key.Path
}
