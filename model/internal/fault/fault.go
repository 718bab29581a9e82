// Package fault holds the faults, one a file: how each is injected and told, how
// the generator makes one up, and how the shrinker makes one plainer.
package fault

import (
	"time"

	"example.com/simrun/scenarios/spec"
)

// Fault is a step's fault.
type Fault interface {
	// Subject is what it is aimed at, as its events name that.
	Subject() string
	// String tells of it, with the scenario as the subject of the sentence.
	String() string
	Traits() Traits
	// Inject starts it.
	Inject(*Injection)
}

// Traits is what reports and the search need to know of a fault.
type Traits struct {
	// Comment explains it beside its line in a shrunk file.
	Comment string
	// Warning, unless empty, is given of every run in which it met anything.
	Warning string
	// Decisive is set if it is a cause in itself. Any other only shifts timings or
	// breaks a watch, so that one can stand in for another.
	Decisive bool
	// FailsRequests is set if it can make any request to the API server fail.
	FailsRequests bool
	// Object is what it acts on, if that is an object.
	Object spec.Ref
}

// Lasting is a Fault that holds for a time.
type Lasting interface {
	Span() time.Duration
	WithSpan(time.Duration) spec.Action
}

// Lagging is a Fault that shows the past.
type Lagging interface {
	// WithLagUpTo is the fault, no further behind than limit.
	WithLagUpTo(limit time.Duration) spec.Action
	Lag() time.Duration
}

// Reducible is a Fault with options.
type Reducible interface {
	// Plainer is the fault with its plainest ones.
	Plainer() spec.Action
}

// kind describes one verb.
type kind struct {
	verb spec.Verb
	// of is given an action with that verb.
	of    func(spec.Action) Fault
	draws []Draw
}

// kinds has each of [spec.Faults]. The generator draws in this order, so a new one
// goes last if saved seeds are to keep their meaning.
var kinds = [...]*kind{
	&restartKind, &delayKind, &disconnectKind, &pauseKind, &outageKind,
	&failKind, &crashKind, &dropKind, &staleKind, &corruptKind,
	&unhealthyKind, &partitionKind, &rebootKind, &serverRestartKind,
}

// Of returns the fault that an action is, or nil if it is none.
func Of(action spec.Action) Fault {
	verb := action.Verb()
	for _, k := range kinds {
		if k.verb == verb {
			return k.of(action)
		}
	}
	return nil
}

// In reports whether a step is a fault.
func In(step spec.Step) bool { return Of(step.Action) != nil }

// Span is how long an action's fault lasts, or zero.
func Span(action spec.Action) time.Duration {
	if f, ok := Of(action).(Lasting); ok {
		return f.Span()
	}
	return 0
}

// End is when a step would be over if it fired at its earliest.
func End(step spec.Step) time.Duration {
	if step.When != nil {
		step.At += step.When.After
	}
	return step.At + Span(step.Action)
}

// disruption is what the faults of type [spec.Disruption] have in common.
type disruption struct{ spec.Disruption }

func (d disruption) Subject() string { return string(d.Target) }

func (d disruption) String() string {
	return string(d.Kind) + "s " + d.Subject() + " for " + spec.FormatDuration(d.For)
}

func (d disruption) Span() time.Duration { return d.For }

func (d disruption) WithSpan(span time.Duration) spec.Action {
	d.For = span
	return d.Disruption
}

func disruptionOf(action spec.Action) disruption { return disruption{action.(spec.Disruption)} }
