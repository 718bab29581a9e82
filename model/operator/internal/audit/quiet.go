package audit

import (
	"fmt"
	"slices"
	"time"

	"example.com/simrun/model/internal/host/ctrlruntime"
	"example.com/simrun/model/internal/invariant"
	"example.com/simrun/scenarios/spec"
)

const (
	// A hot loop is a streak of reconciles of one object, each of which writes or asks
	// for another, with no gap of hotGap. It has hotCount of them, and hotPerPod more
	// for each pod that could be keeping it busy, and lasts for hotSpan.
	hotGap    = 250 * time.Millisecond
	hotCount  = 200
	hotPerPod = 5
	hotSpan   = 5 * time.Second

	// A slower loop makes restlessWrites in the last restlessSpan, when the scenario
	// has been over for at least as long again.
	restlessWrites = 30
	restlessSpan   = time.Minute
)

// KeepsFailing begins the class of a finding that an operator is still failing at the end.
const KeepsFailing = "keeps failing"

// goesQuiet is goes-quiet. It alone acts on a run: it halts the operators in a hot loop.
type goesQuiet struct {
	reporter
	// paces has an entry for each ID of a reconcile that has written or asked for another.
	paces map[string]*pace
}

// pace is how often one object is reconciled.
type pace struct {
	streak     int
	from, last time.Duration
	// wrote is when its latest reconciles that changed the store began.
	wrote []time.Duration
}

func (c *goesQuiet) Attach(run *invariant.Run) {
	c.paces = map[string]*pace{}
	c.onReconciled = append(c.onReconciled, func(r *ctrlruntime.Reconcile) { c.reconciled(run, r) })
	c.atEnd(run, c.stillFailing)
	c.atEnd(run, c.stillWriting)
}

func (c *goesQuiet) reconciled(run *invariant.Run, r *ctrlruntime.Reconcile) {
	if !r.Changed && !r.Again {
		return
	}
	p, now := c.paces[r.ID()], c.Kernel.Elapsed()
	if p == nil {
		p = &pace{}
		c.paces[r.ID()] = p
	}
	// While a cache is cut off, a sound operator may well undo the garbage collector's
	// work over and over.
	if p.streak == 0 || slices.ContainsFunc(c.processes, (*ctrlruntime.Process).Lagging) || r.Began-p.last >= hotGap {
		p.streak, p.from = 0, r.Began
	}
	p.streak, p.last = p.streak+1, now
	if r.Changed {
		p.wrote = append(p.wrote[max(len(p.wrote)-restlessWrites+1, 0):], r.Began)
	}
	if p.streak < hotCount || now-p.from < hotSpan || p.streak < hotCount+hotPerPod*len(c.Store.Topic(spec.KindPod).List().Items) {
		return
	}
	c.report(run, invariant.Finding{
		Actor: r.Process.Name(), Object: r.Name, Class: "a hot loop",
		Message: fmt.Sprintf("%s is in a hot loop: it has reconciled %s %d times in %s", r.Process.Name(), r.Name, p.streak, (now - p.from).Round(time.Second)),
	})
	// The rest of the run would be slow, and would say nothing new.
	for _, process := range c.processes {
		process.Halt()
	}
}

func (c *goesQuiet) stillFailing(yield func(invariant.Finding) bool) {
	for _, p := range c.processes {
		for _, r := range p.Retries() {
			if r.Err == nil || r.Began < c.Calm || c.reported[occurrence{NoPanic, r.Name}] {
				continue
			}
			c.Kernel.Because(r.Cause())
			f := invariant.Finding{
				Actor: p.Name(), Object: r.Name, Class: KeepsFailing + ": " + show(Gist(r.Err.Error())),
				Message: fmt.Sprintf("at the end, %s still fails to reconcile %s: %v", p.Name(), r.Name, r.Err),
			}
			if !yield(c.withStaleRead(f, r.Stale)) {
				return
			}
		}
	}
}

func (c *goesQuiet) stillWriting(yield func(invariant.Finding) bool) {
	since := c.Kernel.Elapsed() - restlessSpan
	if since < c.Duration+restlessSpan {
		return
	}
	for _, write := range slices.Backward(c.Writes) {
		r := write.Reconcile
		if r == nil {
			continue
		}
		if r.Began < since {
			return
		}
		if p := c.paces[r.ID()]; p == nil || len(p.wrote) < restlessWrites || p.wrote[0] < since {
			continue
		}
		f := c.blame(invariant.Finding{
			Object: r.Name, Class: "keeps writing",
			Message: fmt.Sprintf("at the end, %s is still writing for %s, %d times a minute or more", r.Process.Name(), r.Name, restlessWrites),
		}, write)
		if !yield(f) {
			return
		}
	}
}
