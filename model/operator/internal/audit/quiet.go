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

// pace is how often one object is reconciled.
type pace struct {
	streak     int
	from, last time.Duration
	// wrote is when its latest reconciles that changed the store began.
	wrote []time.Duration
}

func (a *Auditor) checkPace(r *ctrlruntime.Reconcile) {
	if a.skips(GoesQuiet) || (!r.Changed && !r.Again) {
		return
	}
	p, now := a.paces[r.ID()], a.Kernel.Elapsed()
	if p == nil {
		p = &pace{}
		a.paces[r.ID()] = p
	}
	// While a cache is cut off, a sound operator may well undo the garbage collector's
	// work over and over.
	if p.streak == 0 || slices.ContainsFunc(a.processes, (*ctrlruntime.Process).Lagging) || r.Began-p.last >= hotGap {
		p.streak, p.from = 0, r.Began
	}
	if p.streak, p.last = p.streak+1, now; r.Changed {
		p.wrote = append(p.wrote[max(len(p.wrote)-restlessWrites+1, 0):], r.Began)
	}
	if p.streak < hotCount || now-p.from < hotSpan || p.streak < hotCount+hotPerPod*len(a.Store.Topic(spec.KindPod).List().Items) {
		return
	}
	a.report(invariant.Finding{
		Invariant: GoesQuiet, Actor: r.Process.Name(), Object: r.Name, Class: "a hot loop",
		Message: fmt.Sprintf("%s is in a hot loop: it has reconciled %s %d times in %s", r.Process.Name(), r.Name, p.streak, (now - p.from).Round(time.Second)),
	})
	// The rest of the run would be slow, and would say nothing new.
	a.halted = true
	for _, process := range a.processes {
		process.Halt()
	}
}

func (a *Auditor) checkQuiet() {
	for _, p := range a.processes {
		for _, r := range p.Retries() {
			if r.Err != nil && r.Began >= a.Calm && !a.reported[occurrence{NoPanic, r.Name}] {
				a.Kernel.Because(r.Cause())
				f := invariant.Finding{
					Invariant: GoesQuiet, Actor: p.Name(), Object: r.Name, Class: "keeps failing",
					Message: fmt.Sprintf("at the end, %s still fails to reconcile %s: %v", p.Name(), r.Name, r.Err),
				}
				a.doubt(&f, r.Stale)
				a.report(f)
			}
		}
	}
	since := a.Kernel.Elapsed() - restlessSpan
	for _, deed := range slices.Backward(a.Deeds) {
		r := deed.Reconcile
		if r == nil {
			continue
		} else if r.Began < since || since < a.Duration+restlessSpan {
			return
		}
		if p := a.paces[r.ID()]; p != nil && len(p.wrote) == restlessWrites && p.wrote[0] >= since {
			a.blame(invariant.Finding{
				Invariant: GoesQuiet, Object: r.Name, Class: "keeps writing",
				Message: fmt.Sprintf("at the end, %s is still writing for %s, %d times a minute or more", r.Process.Name(), r.Name, restlessWrites),
			}, deed)
		}
	}
}
