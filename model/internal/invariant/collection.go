package invariant

import (
	"fmt"
	"slices"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/truth"
	"example.com/simrun/scenarios/spec"
)

// wrongCollection is no-wrong-collection.
type wrongCollection struct {
	*Run
	// orphaning has the time at which each owner was told to go and leave its dependents,
	// and cascading has the owners that were ever told to wait for theirs to go.
	orphaning map[api.UID]time.Duration
	cascading map[api.UID]bool
}

func (c *wrongCollection) Attach(run *Run) {
	c.Run, c.orphaning, c.cascading = run, map[api.UID]time.Duration{}, map[api.UID]bool{}
	run.OnWrite(c.written)
}

func (c *wrongCollection) written(w *truth.Write) {
	collector := w.By.Name == spec.GarbageCollector
	if collector && w.BeganDeletion() {
		c.judge(w.Old.Metadata())
	}
	m := w.Object().Metadata()
	if !m.Deleting() {
		return
	}
	if m.Has(api.ForegroundFinalizer) {
		c.cascading[m.UID] = true
	}
	_, known := c.orphaning[m.UID]
	switch orphans := w.New != nil && m.Has(api.OrphanFinalizer); {
	case orphans && !known:
		c.orphaning[m.UID] = w.At
	case !orphans && !collector && w.Old != nil && w.Old.Metadata().Has(api.OrphanFinalizer):
		delete(c.orphaning, m.UID) // its user has had a change of mind
	}
}

func (c *wrongCollection) judge(m *api.Meta) {
	f := Finding{Actor: spec.GarbageCollector, Object: m.Key.Path}
	for _, o := range m.Owners {
		f.Related = append(f.Related, o.Key.Path)
	}
	live := slices.IndexFunc(m.Owners, func(o api.Owner) bool { return c.Store.Owner(o) != nil && !c.cascading[o.UID] })
	// What was made after its owner was told to go was never to be orphaned.
	forfeit := slices.ContainsFunc(m.Owners, func(o api.Owner) bool {
		at, orphans := c.orphaning[o.UID]
		return !orphans || m.Created > at
	})
	switch {
	case len(m.Owners) == 0:
		f.Class, f.Truth = "had been orphaned", f.Object+" no longer named any owner"
	case !forfeit:
		f.Class, f.Truth = "was to be orphaned", f.Related[0]+" was deleted with the cascade orphan while it owned "+f.Object
	case live >= 0:
		f.Class, f.Truth = "has a live owner", f.Related[live]+" exists, and owns "+f.Object
	default:
		return
	}
	f.Message = fmt.Sprintf("%s deleted %s, which %s", f.Actor, f.Object, f.Class)
	f.Class = "collected what " + f.Class
	c.Report(f)
}
