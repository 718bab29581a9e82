// Package story picks the findings out of a trace and folds those that are alike.
package story

import (
	"slices"

	"example.com/simrun/report/internal/words"
	"example.com/simrun/sim"
)

const (
	namedVictims = 4
	expectation  = "expect"
)

// Story is a finding told in full, and the later ones that are like it.
type Story struct {
	sim.Finding
	// Event is the violation itself.
	Event sim.Event
	// Steps are the events that explain it, oldest first, without Event.
	Steps []sim.Event
	// Like are the later violations of the same invariant whose last cause is
	// the same kind of event.
	Like []sim.Event
}

// All returns the stories of a trace, which may be nil, oldest first.
func All(t *sim.Trace) []Story {
	if t == nil {
		return nil
	}
	type likeness struct {
		invariant string
		lastCause sim.Kind
		// question tells the user's own expectations apart, each of which is told.
		question string
	}
	var stories []Story
	index := map[likeness]int{}
	for _, e := range t.Events {
		if e.Kind != sim.Violation {
			continue
		}
		s := Of(t, e)
		key := likeness{invariant: s.Invariant}
		if s.Invariant == expectation {
			key.question = s.Message
		}
		if len(s.Steps) > 0 {
			key.lastCause = s.Steps[len(s.Steps)-1].Kind
		}
		if i, ok := index[key]; ok {
			stories[i].Like = append(stories[i].Like, e)
			continue
		}
		index[key] = len(stories)
		stories = append(stories, s)
	}
	return stories
}

// Of tells the story of one violation.
func Of(t *sim.Trace, violation sim.Event) Story {
	finding, ok := violation.Note.(sim.Finding)
	if !ok {
		finding = sim.Finding{Invariant: string(violation.Kind), Message: violation.Message()}
	}
	s := Story{Finding: finding, Event: violation}
	for _, id := range slices.Compact(slices.Sorted(slices.Values(finding.Causes))) {
		if id > 0 && int(id) <= len(t.Events) && id != violation.ID {
			s.Steps = append(s.Steps, t.Event(id))
		}
	}
	return s
}

// More says "and 2 more: pod/a, pod/b", or nothing if the finding stands alone.
func (s Story) More() string {
	if len(s.Like) == 0 {
		return ""
	}
	var victims []string
	for _, e := range s.Like {
		if len(victims) <= namedVictims && e.Object != "" && !slices.Contains(victims, e.Object) {
			victims = append(victims, e.Object)
		}
	}
	more := "and " + words.Number(len(s.Like)) + " more"
	if len(victims) > 0 {
		more += ": " + words.Some(victims, namedVictims)
	}
	return more
}

// Phrase is what an event's actor did. An event with no message gives its kind.
func Phrase(e sim.Event) string {
	if m := e.Message(); m != "" {
		return m
	}
	if e.Object == "" {
		return string(e.Kind)
	}
	return string(e.Kind) + " " + e.Object
}

// Speaker heads an event's line in a story. A violation's message is a whole
// sentence, so its actor would only be repeated.
func Speaker(e sim.Event) string {
	if e.Kind == sim.Violation {
		return "VIOLATION"
	}
	return e.Actor
}
