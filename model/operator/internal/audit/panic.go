package audit

import (
	"example.com/simrun/model/internal/host/ctrlruntime"
	"example.com/simrun/model/internal/invariant"
)

// noPanic is no-panic.
type noPanic struct{ reporter }

func (c *noPanic) Attach(run *invariant.Run) {
	c.onPanic = append(c.onPanic, func(p *ctrlruntime.Process, r *ctrlruntime.Reconcile, panicked ctrlruntime.Panic) {
		f := invariant.Finding{Actor: p.Name(), Object: p.Name(), Class: "panics at " + panicked.Site, Message: p.Name() + " " + panicked.String()}
		if r != nil {
			f.Object = r.Name
			f = c.withStaleRead(f, r.Stale)
		}
		c.report(run, f)
	})
}
