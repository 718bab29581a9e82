package audit

import (
	"iter"
	"slices"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/host/ctrlruntime"
	"example.com/simrun/model/internal/invariant"
	"example.com/simrun/scenarios/spec"
)

// audit is what the checkers of one run share.
type audit struct {
	*History
	Config
	// reported lets a checker keep quiet about an object whose trouble another has told.
	reported map[occurrence]bool
	// objectChecks are run on each object that is left at the end.
	objectChecks []func(api.Object)
}

type occurrence struct {
	invariant spec.Invariant
	object    string
}

// reporter reports the breaches of one invariant, once for each object.
type reporter struct {
	*audit
	invariant spec.Invariant
}

func (r reporter) markReported(f invariant.Finding) (isNew bool) {
	id := occurrence{r.invariant, f.Object}
	isNew = !r.reported[id]
	r.reported[id] = true
	return isNew
}

// report leaves the kernel's cause alone, so that a finding explains nothing that follows.
func (r reporter) report(run *invariant.Run, f invariant.Finding) {
	isNew, cause := r.markReported(f), r.Kernel.Cause()
	if isNew {
		run.Report(r.withStory(f))
		r.Kernel.Because(cause)
	}
}

// atEnd is [invariant.Run.AtEnd], unless an operator is down for good. The end state
// then says nothing of it.
func (r reporter) atEnd(run *invariant.Run, findings iter.Seq[invariant.Finding]) {
	run.AtEnd(func(yield func(invariant.Finding) bool) {
		if slices.ContainsFunc(r.processes, (*ctrlruntime.Process).Failed) {
			return
		}
		for f := range findings {
			// One object may have several fields wrong, for different reasons.
			isNew := r.markReported(f) || r.invariant == SameEndState
			if isNew && !yield(r.withStory(f)) {
				return
			}
		}
	})
}

// eachAtEnd has check report on each object that is left. The checkers that use it
// share one walk, so that their findings are in the order of the objects.
func (r reporter) eachAtEnd(run *invariant.Run, check func(api.Object)) {
	r.objectChecks = append(r.objectChecks, check)
	if len(r.objectChecks) > 1 {
		return
	}
	r.atEnd(run, func(func(invariant.Finding) bool) {
		for object := range r.objects {
			for _, check := range r.objectChecks {
				check(object)
			}
		}
	})
}

// blame makes a finding the result of a write or, if that is nil, of something left
// undone. It sets the kernel's cause to suit.
func (h *History) blame(f invariant.Finding, write *Write) invariant.Finding {
	h.Kernel.Because(0)
	switch {
	case write != nil:
		f.Actor = write.Process.Name()
		h.Kernel.Because(write.Event)
		return h.withStaleRead(f, write.Stale)
	case h.crash != nil && (f.Actor == "" || f.Actor == h.crash.Process.Name()):
		f.Actor, f.Clues = h.crash.Process.Name(), append(f.Clues, h.crash.Milestone())
		h.Kernel.Because(h.crash.Cause())
	case f.Actor == "":
		f.Actor = h.processes[0].Name()
	}
	return f
}

// withStaleRead adds a stale read, if there was one, to a finding that has no belief yet.
func (h *History) withStaleRead(f invariant.Finding, stale *ctrlruntime.StaleRead) invariant.Finding {
	if stale == nil || f.Believed != "" {
		return f
	}
	f.Believed, f.Truth, f.Clues = stale.Believed(), stale.Truth(), append(f.Clues, stale.Event)
	if stale.Actual != nil && stale.Cached == nil {
		if creation := h.recordOf(stale.Actual).creation; creation != nil {
			f.Clues = append(f.Clues, creation.Event)
		}
	}
	return f
}
