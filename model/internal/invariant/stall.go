package invariant

import (
	"fmt"
	"slices"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/truth"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// looksPerLimit is how often within stallLimit the clocks are read.
const looksPerLimit = 10

// stall is no-stall. It looks only at objects that have changed, and only until
// they owe nothing.
type stall struct {
	*Run
	thread   sim.Thread
	suspects []*suspect
	byKey    api.Map[*suspect]
	armed    bool // a look is scheduled
}

type suspect struct {
	key *api.Key
	// waited is how long the clock has run since the controller last made progress.
	waited   time.Duration
	running  bool // the clock was running at the last look
	reported bool
}

func (c *stall) Attach(run *Run) {
	c.Run = run
	if run.StallLimit != sim.Never {
		run.OnWrite(c.written)
	}
}

// written suspects the object and its owners. A write by an owner's controller is progress.
func (c *stall) written(w *truth.Write) {
	from, to := w.Before.Owner, w.After.Owner
	progress := w.ByKeeper(from) || w.ByKeeper(to)
	c.suspectAll(from, progress)
	if to != from {
		c.suspectAll(to, progress)
	}
	switch {
	case w.Workload != nil:
		c.suspectAll(w.Workload, w.ByKeeper(w.Workload.Parent))
	case truth.MayOwe(w.Change):
		c.suspect(w.Key, false)
	}
}

func (c *stall) suspectAll(w *truth.Workload, progress bool) {
	for ; w != nil; w = w.Parent {
		c.suspect(w.Key, progress)
	}
}

func (c *stall) suspect(key *api.Key, progress bool) {
	s := c.byKey.Get(key)
	if s == nil {
		s = &suspect{key: key}
		*c.byKey.At(key), c.suspects = s, append(c.suspects, s)
	}
	if progress {
		s.waited, s.running, s.reported = 0, false, false
	}
	if !c.armed {
		c.arm()
	}
}

func (c *stall) interval() time.Duration { return max(c.StallLimit/looksPerLimit, time.Millisecond) }

func (c *stall) arm() {
	if c.thread == (sim.Thread{}) {
		c.thread = c.Kernel.Process("stall watch").Thread()
	}
	c.armed = true
	c.thread.At(c.Kernel.Elapsed()+c.interval(), c.look)
}

func (c *stall) look() {
	c.armed = false
	open := false
	c.suspects = slices.DeleteFunc(c.suspects, func(s *suspect) bool {
		owes := c.examine(s)
		if !owes {
			*c.byKey.At(s.key) = nil
		}
		open = open || (owes && !s.reported)
		return !owes
	})
	if open && !c.armed {
		c.arm()
	}
}

// examine moves a suspect's clock on, and reports whether it still owes work.
func (c *stall) examine(s *suspect) bool {
	object := c.Store.Get(s.key)
	if object == nil {
		return false
	}
	task := c.Due(object)
	if task == "" {
		return false
	}
	actor := truth.Keeper(s.key.Kind)
	running := c.Calm(actor) && !c.Retrying(s.key) && c.Informed(object)
	if running && s.running {
		s.waited += c.interval()
	}
	s.running = running
	if s.waited > c.StallLimit && !s.reported {
		s.reported = true
		c.Kernel.Because(0)
		c.Report(Finding{
			Actor: actor, Object: s.key.Path, Related: controllerOf(object), Class: task.Class(), Truth: c.Standing(object),
			Message: fmt.Sprintf("%s has not %s %s for over %s, with nothing in its way", actor, task, s.key.Path, spec.FormatDuration(c.StallLimit)),
		})
	}
	return true
}
