package audit

import (
	"fmt"
	"strings"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/invariant"
	"example.com/simrun/sim"
)

// stuckDeletion is no-stuck-deletion.
type stuckDeletion struct{ reporter }

func (c *stuckDeletion) Attach(run *invariant.Run) {
	c.eachAtEnd(run, func(object api.Object) { c.check(run, object) })
}

func (c *stuckDeletion) check(run *invariant.Run, object api.Object) {
	m := object.Metadata()
	if !m.Deleting() || len(m.Finalizers) == 0 {
		return
	}
	var names []string
	for _, f := range m.Finalizers {
		names = append(names, string(f))
	}
	f := invariant.Finding{
		Object: m.Key.Path, Class: "a " + string(m.Key.Kind) + " is stuck",
		Message: fmt.Sprintf("at the end, %s is still terminating, held by %s", m.Key.Path, strings.Join(names, " and ")),
	}
	if latest := c.recordOf(object).latest; latest != nil {
		f.Actor, f.Clues = latest.Process.Name(), []sim.EventID{latest.Event}
	}
	c.report(run, c.blame(f, nil))
}
