package generate

import (
	"time"

	"example.com/simrun/scenarios/spec"
)

// Span is how long an action's fault lasts, or zero.
func Span(action spec.Action) time.Duration {
	switch a := action.(type) {
	case spec.Disruption:
		return a.For
	case spec.Stale:
		return a.For
	case spec.Corrupt:
		return a.For
	}
	return 0
}

// WithSpan is the action with its fault lasting for d.
func WithSpan(action spec.Action, d time.Duration) spec.Action {
	switch a := action.(type) {
	case spec.Disruption:
		a.For = d
		return a
	case spec.Stale:
		a.For = d
		return a
	case spec.Corrupt:
		a.For = d
		return a
	}
	return action
}

// End is when a step would be over if it fired at its earliest.
func End(step spec.Step) time.Duration {
	if step.When != nil {
		step.At += step.When.After
	}
	return step.At + Span(step.Action)
}
