package sim

import (
	"fmt"
	"time"
)

// EventID numbers a run's events from 1. Zero means no event.
type EventID int32

// Kind says what happened, as in "pod.killed".
type Kind string

// Violation is the kind of the events whose Note is a [Finding].
const Violation Kind = "violation"

// Event is one fact about a run.
type Event struct {
	ID     EventID
	Cause  EventID // the event that this one is a consequence of; always earlier
	At     time.Duration
	Kind   Kind
	Actor  string
	Object string
	// Note holds the event's typed details. It is set in a Trace only.
	Note fmt.Stringer
}

// Message describes the event in a phrase whose subject is the actor.
func (e Event) Message() string {
	if e.Note == nil {
		return ""
	}
	return e.Note.String()
}

// Text is a note that needs no formatting.
type Text string

func (t Text) String() string { return string(t) }

// Finding is the note of a broken invariant. The event's actor is the culprit
// and its object the victim.
type Finding struct {
	Invariant string
	Message   string
	// Believed and Truth set the actor's view beside the real state. Either may
	// be empty.
	Believed, Truth string
	// Causes are the few events that explain the finding, oldest first.
	Causes []EventID
}

func (f Finding) String() string { return f.Message }

// Emit reports an event of t's process. What the current step does from here on
// is a consequence of it. The note is kept only when the run is recorded, and
// must not change afterwards.
func Emit[N fmt.Stringer](t Thread, kind Kind, object string, note N) EventID {
	return EmitAs(t.process.kernel, t.process.name, kind, object, note)
}

// EmitAs is [Emit] on behalf of the named actor.
func EmitAs[N fmt.Stringer](k *Kernel, actor string, kind Kind, object string, note N) EventID {
	if k.muted {
		return 0
	}
	id := k.emit(actor, kind, object)
	if k.trace != nil {
		k.trace.Events[id-1].Note = note
	}
	return id
}

func (k *Kernel) emit(actor string, kind Kind, object string) EventID {
	k.emitted++
	id, cause := k.emitted, k.cause
	k.cause, k.digest = id, mix(mix(k.digest, uint64(k.now)), mixString(mixString(mixString(0, string(kind)), actor), object))
	if k.trace != nil || k.observer != nil {
		k.publish(Event{ID: id, Cause: cause, At: k.now, Kind: kind, Actor: actor, Object: object})
	}
	return id
}

func (k *Kernel) publish(e Event) {
	if k.trace != nil {
		k.trace.Events = append(k.trace.Events, e)
	}
	if k.observer != nil {
		k.observer(e)
	}
}

// Mute drops every event until it is called with false, for setting a run up. A
// dropped event has no ID, and enters neither the digest nor the trace.
func (k *Kernel) Mute(muted bool) { k.muted = muted }

// Observe has fn told of every event. fn must not emit; see [Kernel.Next].
func (k *Kernel) Observe(fn func(Event)) { k.observer = fn }

// Cause is the event that the current step is a consequence of. Steps inherit it
// from the step that scheduled them.
func (k *Kernel) Cause() EventID { return k.cause }

// Because replaces the current cause, for work that was taken from a queue.
func (k *Kernel) Because(cause EventID) { k.cause = cause }

// Digest is a hash of the time, kind, actor and object of every event so far.
func (k *Kernel) Digest() uint64 { return k.digest }

// Trace is where the run is being recorded, or nil.
func (k *Kernel) Trace() *Trace { return k.trace }
