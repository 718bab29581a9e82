package flaw

import (
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// user is the actor of the scenario's own steps.
const user = "scenario"

// evidence is what had happened by the time of a symptom.
type evidence struct {
	Symptom
	trace *sim.Trace
	// subject is the object that it is about: for a pod too many or too few, the workload.
	subject string
	// life is the part of events since Actor last started.
	events, life []sim.Event
}

func gather(trace *sim.Trace, s Symptom) evidence {
	e := evidence{Symptom: s, trace: trace, subject: s.Object}
	if slices.Contains(miscounts, s.Invariant) {
		e.subject, _, _ = strings.Cut(s.Truth, " ")
	}
	e.events = trace.Events[:sort.Search(len(trace.Events), func(i int) bool { return trace.Events[i].At > s.At })]
	return e.about(s.Actor, e.subject)
}

func (e evidence) about(actor, subject string) evidence {
	e.Actor, e.subject, e.life = actor, subject, e.events
	born := e.last(spec.ProcessStarted, actor)
	e.life = e.events[born.ID:]
	return e
}

// restarted reports whether Actor is past its first life.
func (e evidence) restarted() bool { return len(e.life) < len(e.events) }

func isA(event sim.Event, kinds ...spec.Event) bool {
	return slices.Contains(kinds, spec.Event(event.Kind))
}

func is(event sim.Event, kind spec.Event, object string) bool {
	return isA(event, kind) && event.Object == object
}

// latest is the last of some events that matches, or the zero event.
func latest(events []sim.Event, matches func(sim.Event) bool) sim.Event {
	for _, event := range slices.Backward(events) {
		if matches(event) {
			return event
		}
	}
	return sim.Event{}
}

// last is the latest such event of the life, and ever that of the run.
func (e evidence) last(kind spec.Event, object string) sim.Event {
	return latest(e.life, func(event sim.Event) bool { return is(event, kind, object) })
}

func (e evidence) ever(kind spec.Event, object string) sim.Event {
	e.life = e.events
	return e.last(kind, object)
}

// did reports whether this life of Actor has emitted an event of some kind.
func (e evidence) did(kind spec.Event) bool {
	return slices.ContainsFunc(e.life, func(event sim.Event) bool { return isA(event, kind) && event.Actor == e.Actor })
}

// since lists the events after one, which may be the zero event.
func (e evidence) since(event sim.Event) []sim.Event { return e.events[event.ID:] }

// pod reports whether an object is the subject, or is named as the subject's pods are.
func (e evidence) pod(object string) bool {
	kind, name, _ := strings.Cut(e.subject, "/")
	if spec.Kind(kind) == spec.KindPod {
		return object == e.subject
	}
	rest, isPod := strings.CutPrefix(object, "pod/")
	rest, named := strings.CutPrefix(rest, name)
	return isPod && named && strings.HasPrefix(rest, "-")
}

// reports tells whether an event is a write that leaves one of the subject's pods in a state, such as "ready".
func (e evidence) reports(event sim.Event, state string) bool {
	return isA(event, spec.APIUpdated) && e.pod(event.Object) && strings.Contains(event.Message(), " as "+state)
}

// holdsSince reports whether a fault that aims accepts was in force at any time from an event on.
func (e evidence) holdsSince(from sim.EventID, aims func(fault sim.Event) bool) bool {
	ended := map[sim.EventID]bool{}
	for _, event := range e.events[:from] {
		if isA(event, spec.FaultEnded) {
			ended[event.Cause] = true
		}
	}
	return slices.ContainsFunc(e.events, func(event sim.Event) bool {
		return event.Actor == user && strings.HasPrefix(string(event.Kind), "fault.") && !isA(event, spec.FaultEnded) && !ended[event.ID] && aims(event)
	})
}

// found is what a step that broke expect was met with.
func (e evidence) found() string {
	_, found, _ := strings.Cut(e.Message, ", but it has ")
	return strings.ToLower(found)
}

// ofReadiness reports whether such a step was about what is ready.
func (e evidence) ofReadiness() bool {
	return strings.Contains(e.found(), "ready") || strings.Contains(e.found(), "endpoints")
}

// changes lists the scenario's writes to the subject.
func (e evidence) changes() (writes []sim.Event) {
	for _, event := range e.events {
		if event.Actor == user && event.Object == e.subject && strings.HasPrefix(string(event.Kind), "api.") {
			writes = append(writes, event)
		}
	}
	return writes
}

// number finds one in a text, or gives -1.
func number(text, pattern string) int {
	match := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if match == nil {
		return -1
	}
	n, _ := strconv.Atoi(match[1])
	return n
}
