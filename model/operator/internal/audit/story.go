package audit

import (
	"slices"
	"strings"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/invariant"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// mostOfASort is how many failed requests, and how many deletions, are added to a story.
const mostOfASort = 3

// withStory adds what a chain of causes leaves out: the user's action that led to the
// finding, the requests that failed, who deleted what it misses, and what happened last.
func (h *History) withStory(f invariant.Finding) invariant.Finding {
	trace := h.Kernel.Trace()
	if trace == nil {
		return f
	}
	all := trace.Events
	untilBlamed := all
	if cause := h.Kernel.Cause(); cause != 0 {
		untilBlamed = all[:cause]
	}
	lastReconcile := latest(all, func(e sim.Event) bool { return e.Actor == f.Actor && spec.Event(e.Kind) == spec.OperatorReconcile })
	lastChange := latest(all, func(e sim.Event) bool {
		return e.Object == f.Object && (isAction(e) || (e.Actor != scenarioAuthor && strings.HasPrefix(string(e.Kind), "api.")))
	})
	f.Clues = slices.Concat(f.Clues, failedRequests(all, f.Actor), h.deletionsBehind(f.Message), []sim.EventID{latest(untilBlamed, isAction), lastChange, lastReconcile})
	if h.crash != nil && h.crash.Changed {
		f.Clues = append(f.Clues, h.crash.Milestone(), h.crash.Cause())
	}
	f.Clues = slices.DeleteFunc(f.Clues, func(id sim.EventID) bool { return id == 0 })
	return f
}

// latest is zero if no event matches.
func latest(events []sim.Event, matches func(sim.Event) bool) sim.EventID {
	for _, e := range slices.Backward(events) {
		if matches(e) {
			return e.ID
		}
	}
	return 0
}

// failedRequests is a process's first to fail after each of the latest faults that fail requests.
func failedRequests(events []sim.Event, process string) (failed []sim.EventID) {
	awaited := false
	for _, e := range events {
		switch kind := spec.Event(e.Kind); {
		case kind == spec.VerbFail.Event() || kind == spec.VerbOutage.Event():
			awaited = true
		case awaited && kind == spec.APIFailed && e.Actor == process:
			awaited = !strings.Contains(e.Message(), api.ErrInjected.Error()) && !strings.Contains(e.Message(), api.ErrUnavailable.Error())
			if !awaited {
				failed = append(failed, e.ID)
			}
		}
	}
	return failed[max(len(failed)-mostOfASort, 0):]
}

// deletionsBehind is the latest deletions of objects that a message names, and that are gone.
func (h *History) deletionsBehind(message string) (deletions []sim.EventID) {
	words := strings.FieldsFunc(message, func(r rune) bool { return strings.ContainsRune(` ,:"`, r) })
	for _, change := range slices.Backward(h.deletions) {
		key := change.Key
		named := slices.Contains(words, h.Mask(key.Path)) || slices.Contains(words, key.Path) || strings.Contains(message, `"`+key.Name+`"`)
		if named && h.Store.Get(key) == nil && len(deletions) < mostOfASort {
			e := h.Kernel.Trace().Event(change.Cause)
			if e.Actor == scenarioAuthor && e.Cause != 0 {
				e.ID = e.Cause // The step says the same.
			}
			deletions = append(deletions, e.ID)
		}
	}
	return deletions
}
