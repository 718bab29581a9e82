package audit

import (
	"fmt"
	"slices"
	"strings"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/host/ctrlruntime"
	"example.com/simrun/model/internal/invariant"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// noteUses records that the reconcile's subject relies on what it got or wrote.
func (a *Auditor) noteUses(r *ctrlruntime.Reconcile) {
	if r.Subject == nil {
		return
	}
	for _, key := range r.Named {
		if seen := r.Saw[key].Object; seen != nil && key != r.Subject {
			if record := a.records[seen.Metadata().UID]; record != nil && !slices.Contains(record.users, r.Subject) {
				record.users = append(record.users, r.Subject)
			}
		}
	}
}

// checkDeletion is no-stuck-deletion.
func (a *Auditor) checkDeletion(object api.Object) {
	m := object.Metadata()
	if !m.Deleting() || len(m.Finalizers) == 0 {
		return
	}
	var names []string
	for _, f := range m.Finalizers {
		names = append(names, string(f))
	}
	f := invariant.Finding{
		Invariant: NoStuckDeletion, Object: m.Key.Path, Class: "a " + string(m.Key.Kind) + " is stuck",
		Message: fmt.Sprintf("at the end, %s is still terminating, held by %s", m.Key.Path, strings.Join(names, " and ")),
	}
	if edit := a.recordOf(object).edit; edit != nil {
		f.Actor, f.Clues = edit.Process.Name(), []sim.EventID{edit.Event}
	}
	a.blame(f, nil)
}

// checkOwner is no-orphan. An object with owner references is the garbage
// collector's to remove; any other is the operator's, once nothing uses it.
func (a *Auditor) checkOwner(object api.Object) {
	m, r := object.Metadata(), a.recordOf(object)
	exists := func(key *api.Key) bool { return a.Store.Get(key) != nil }
	if r.madeFor.Key == nil || m.Deleting() || a.orphaning[r.madeFor.UID] ||
		slices.ContainsFunc(r.users, exists) || slices.ContainsFunc(m.Owners, a.exists) {
		return
	}
	owner := r.madeFor.Key.Path
	a.blame(invariant.Finding{
		Invariant: NoOrphan, Actor: r.birth.Process.Name(), Object: m.Key.Path, Related: []string{owner},
		Class: "a " + string(m.Key.Kind) + " outlives its owner", Clues: []sim.EventID{r.birth.Event},
		Message: fmt.Sprintf("at the end, %s is still there, though %s, for which it was made, is gone", m.Key.Path, owner),
	}, nil)
}

func (a *Auditor) exists(o api.Owner) bool {
	owner := a.Store.Get(o.Key)
	return owner != nil && owner.Metadata().UID == o.UID
}

// checkNamesake is no-namesake-delete: a reconcile deletes an object whose owner is
// alive, while it takes that object or its owner for another of the same name.
func (a *Auditor) checkNamesake(deed *Deed, change *api.Change) {
	r := deed.Reconcile
	if deed.Verb != spec.RequestDelete || r == nil || change.Old.Metadata().Deleting() {
		return
	}
	m, owners := change.Old.Metadata(), slices.Clip(change.Old.Metadata().Owners)
	if made := a.recordOf(change.Old).madeFor; made.Key != nil {
		owners = append(owners, made)
	}
	for _, o := range owners {
		owner := a.Store.Get(o.Key)
		if !a.exists(o) || owner.Metadata().Deleting() {
			continue
		}
		// Deleting what it did not find is how a reconciler makes sure that it is gone.
		victim := r.Saw[m.Key]
		if victim.Object != nil && victim.Object.Metadata().UID != m.UID {
			a.reportNamesake(deed, o, victim, change.Old)
		} else if seen, ok := r.Saw[o.Key]; ok && (seen.Object == nil || seen.Object.Metadata().UID != o.UID) {
			a.reportNamesake(deed, o, seen, owner)
		}
	}
}

func (a *Auditor) reportNamesake(deed *Deed, owner api.Owner, seen ctrlruntime.Observation, actual api.Object) {
	mistake := ctrlruntime.StaleRead{Key: actual.Metadata().Key, Cached: seen.Object, Actual: actual}
	f := invariant.Finding{
		Invariant: NoNamesakeDelete, Object: deed.Key.Path, Related: []string{owner.Key.Path},
		Class:    "deletes a " + string(deed.Key.Kind),
		Message:  fmt.Sprintf("%s deleted %s%s, which the live %s owns, going by an earlier namesake", deed.Process.Name(), deed.Key.Path, deed.where(), owner.Key.Path),
		Believed: mistake.Believed(), Truth: mistake.Truth(),
	}
	if seen.Event != 0 {
		f.Clues = []sim.EventID{seen.Event}
	}
	a.blame(f, deed)
}
