package audit

import (
	"fmt"
	"slices"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/host/ctrlruntime"
	"example.com/simrun/model/internal/invariant"
	"example.com/simrun/sim"
)

// orphan is no-orphan. An object with owner references is the garbage collector's to
// remove; any other is the operator's, once nothing uses it.
type orphan struct {
	reporter
	// users has, for each object, the subjects of the reconciles that got or wrote it by name.
	users map[api.UID][]*api.Key
	// orphaning marks the objects whose deletion was to leave their dependents.
	orphaning map[api.UID]bool
}

func (c *orphan) Attach(run *invariant.Run) {
	c.users, c.orphaning = map[api.UID][]*api.Key{}, map[api.UID]bool{}
	c.onChange = append(c.onChange, c.noteOrphaning)
	c.onReconciled = append(c.onReconciled, c.noteUses)
	c.eachAtEnd(run, func(object api.Object) { c.check(run, object) })
}

func (c *orphan) noteOrphaning(_ api.Author, change *api.Change, _ *Write) {
	if m := change.Object().Metadata(); m.Has(api.OrphanFinalizer) {
		c.orphaning[m.UID] = true
	}
}

func (c *orphan) noteUses(r *ctrlruntime.Reconcile) {
	if r.Subject == nil {
		return
	}
	for _, key := range r.Named {
		seen := r.Saw[key].Object
		if seen == nil || key == r.Subject {
			continue
		}
		if uid := seen.Metadata().UID; !slices.Contains(c.users[uid], r.Subject) {
			c.users[uid] = append(c.users[uid], r.Subject)
		}
	}
}

func (c *orphan) check(run *invariant.Run, object api.Object) {
	m, r := object.Metadata(), c.recordOf(object)
	named := func(key *api.Key) bool { return c.Store.Get(key) != nil }
	alive := func(o api.Owner) bool { return c.Store.Owner(o) != nil }
	if r.madeFor.Key == nil || m.Deleting() || c.orphaning[r.madeFor.UID] ||
		named(r.madeFor.Key) || slices.ContainsFunc(c.users[m.UID], named) || slices.ContainsFunc(m.Owners, alive) {
		return
	}
	owner := r.madeFor.Key.Path
	c.report(run, c.blame(invariant.Finding{
		Actor: r.creation.Process.Name(), Object: m.Key.Path, Related: []string{owner},
		Class: "a " + string(m.Key.Kind) + " outlives its owner", Clues: []sim.EventID{r.creation.Event},
		Message: fmt.Sprintf("at the end, %s is still there, though %s, for which it was made, is gone", m.Key.Path, owner),
	}, nil))
}
