package shrink

import (
	"context"
	"slices"
	"strings"

	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// Reason says why a run broke an invariant, in terms that hold for any names,
// times and seed. Shards save it, so its JSON is a format that every release reads.
type Reason struct {
	Invariant spec.Invariant `json:"Invariant"`
	// Role is the culprit, with any node's name left out.
	Role  string `json:"Role"`
	Class string `json:"Class"`
	// Mishaps is the set of those that the culprit had met by then.
	Mishaps Mishaps `json:"Mishaps"`
}

// Mishaps is a set of the events that set one cause apart from another.
type Mishaps uint16

// A bit keeps its meaning for good. A new mishap takes a new one.
const (
	expectationsErased    Mishaps = 1 << 0
	expectationsAbandoned Mishaps = 1 << 1
	controllerIgnored     Mishaps = 1 << 2
	watchDropped          Mishaps = 1 << 3
	apiFailed             Mishaps = 1 << 4
	processStarted        Mishaps = 1 << 5
	sourceSeen            Mishaps = 1 << 6

	// decisive is those that are each a cause in themselves. The rest may be mere
	// circumstance, and only the latest of them is kept.
	decisive = expectationsErased | expectationsAbandoned | controllerIgnored | watchDropped
)

var mishaps = map[spec.Event]Mishaps{
	spec.ExpectationsErased:    expectationsErased,
	spec.ExpectationsAbandoned: expectationsAbandoned,
	spec.ControllerIgnored:     controllerIgnored,
	spec.WatchDropped:          watchDropped,
	spec.APIFailed:             apiFailed,
	spec.ProcessStarted:        processStarted,
	spec.SourceSeen:            sourceSeen,
}

// Core is the reason without its circumstances. Shrinking preserves it.
func (r Reason) Core() Reason {
	r.Mishaps &= decisive
	return r
}

// Attempt is one run, seen as the reasons for which it failed.
type Attempt struct {
	*cluster.Outcome
	// Reasons has one entry for each broken invariant: that of its first finding.
	Reasons []Reason
}

// Try runs a scenario once.
func Try(ctx context.Context, engine cluster.Engine, s *spec.Scenario, o cluster.Options) Attempt {
	var met map[string]Mishaps
	var byFinding []Mishaps
	observe := o.Observe
	o.Observe = func(e sim.Event) {
		if observe != nil {
			observe(e)
		}
		if e.Kind == sim.Violation {
			byFinding = append(byFinding, met[e.Actor])
		} else if mishap := mishaps[spec.Event(e.Kind)]; mishap != 0 {
			if met == nil {
				met = map[string]Mishaps{}
			}
			met[e.Actor] = met[e.Actor]&decisive | mishap
		}
	}
	a := Attempt{Outcome: engine.Play(ctx, s, o)}
	for i, f := range a.Findings {
		if i < len(byFinding) && !slices.ContainsFunc(a.Reasons, func(r Reason) bool { return r.Invariant == f.Invariant }) {
			role := f.Actor
			if strings.HasPrefix(role, "kubelet/") {
				role = "kubelet"
			}
			a.Reasons = append(a.Reasons, Reason{Invariant: f.Invariant, Role: role, Class: f.Class, Mishaps: byFinding[i]})
		}
	}
	return a
}

// Has reports whether the run failed for the same core reason.
func (a Attempt) Has(reason Reason) bool {
	return slices.ContainsFunc(a.Reasons, func(r Reason) bool { return r.Core() == reason.Core() })
}

// Message is what the run's first finding of an invariant said, if it had one.
func (a Attempt) Message(invariant spec.Invariant) string {
	for _, f := range a.Findings {
		if f.Invariant == invariant {
			return f.Message
		}
	}
	return ""
}
