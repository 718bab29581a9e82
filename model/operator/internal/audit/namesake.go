package audit

import (
	"fmt"
	"slices"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/host/ctrlruntime"
	"example.com/simrun/model/internal/invariant"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// namesakeDelete is no-namesake-delete: a reconcile deletes an object whose owner is
// alive, while it takes that object or its owner for another of the same name.
type namesakeDelete struct{ reporter }

func (c *namesakeDelete) Attach(run *invariant.Run) {
	c.onChange = append(c.onChange, func(_ api.Author, change *api.Change, write *Write) {
		if write != nil && write.Verb == spec.RequestDelete && write.Reconcile != nil && !change.Old.Metadata().Deleting() {
			c.check(run, write, change.Old)
		}
	})
}

func (c *namesakeDelete) check(run *invariant.Run, write *Write, victim api.Object) {
	m, saw := victim.Metadata(), write.Reconcile.Saw
	owners := slices.Clip(m.Owners)
	if made := c.recordOf(victim).madeFor; made.Key != nil {
		owners = append(owners, made)
	}
	for _, o := range owners {
		owner := c.Store.Owner(o)
		if owner == nil || owner.Metadata().Deleting() {
			continue
		}
		// Deleting what it did not find is how a reconciler makes sure that it is gone.
		if seen := saw[m.Key]; seen.Object != nil && seen.Object.Metadata().UID != m.UID {
			c.report(run, c.finding(write, o, seen, victim))
		} else if seen, ok := saw[o.Key]; ok && (seen.Object == nil || seen.Object.Metadata().UID != o.UID) {
			c.report(run, c.finding(write, o, seen, owner))
		}
	}
}

func (c *namesakeDelete) finding(write *Write, owner api.Owner, seen ctrlruntime.Observation, actual api.Object) invariant.Finding {
	var where string
	if write.Site != "" {
		where = " at " + write.Site
	}
	mistake := ctrlruntime.StaleRead{Key: actual.Metadata().Key, Cached: seen.Object, Actual: actual}
	f := invariant.Finding{
		Object: write.Key.Path, Related: []string{owner.Key.Path}, Class: "deletes a " + string(write.Key.Kind),
		Message:  fmt.Sprintf("%s deleted %s%s, which the live %s owns, going by an earlier namesake", write.Process.Name(), write.Key.Path, where, owner.Key.Path),
		Believed: mistake.Believed(), Truth: mistake.Truth(),
	}
	if seen.Event != 0 {
		f.Clues = []sim.EventID{seen.Event}
	}
	return c.blame(f, write)
}
