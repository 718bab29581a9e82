// Package annotate adds to a recorded trace what timelines draw, and does nothing
// in an unrecorded run.
package annotate

import (
	"fmt"
	"strconv"

	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// On reports whether the run is recorded, so that callers can skip making text.
func On(k *sim.Kernel) bool { return k.Trace() != nil }

// Lane declares a lane.
func Lane(k *sim.Kernel, name string, role sim.Role, parent string) {
	if t := k.Trace(); t != nil {
		t.Lanes = append(t.Lanes, sim.Lane{Name: name, Role: role, Parent: parent})
	}
}

// State sets a lane's state from now on.
func State(k *sim.Kernel, lane, label string, tone sim.Tone) {
	if t := k.Trace(); t != nil {
		t.States = append(t.States, sim.State{At: k.Elapsed(), Lane: lane, Label: label, Tone: tone})
	}
}

// Belief records what holder now thinks of subject; empty means "does not exist".
func Belief(k *sim.Kernel, holder, subject, value string) {
	if t := k.Trace(); t != nil {
		t.Beliefs = append(t.Beliefs, sim.Belief{At: k.Elapsed(), Holder: holder, Subject: subject, Value: value})
	}
}

// Truth records what holder ought to think of subject.
func Truth(k *sim.Kernel, holder, subject, value string) {
	if t := k.Trace(); t != nil {
		t.Beliefs = append(t.Beliefs, sim.Belief{At: k.Elapsed(), Holder: holder, Subject: subject, Value: value, Truth: true})
	}
}

// Sample adds a point to a curve.
func Sample(k *sim.Kernel, series string, value, low, high int) {
	if t := k.Trace(); t != nil {
		t.Samples = append(t.Samples, sim.Sample{At: k.Elapsed(), Series: series, Value: value, Low: low, High: high})
	}
}

// Count is "1 pod" or "2 pods".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}

// Selection names what a step picks.
func Selection(s spec.Selection) string {
	which := "oldest"
	if s.Newest {
		which = "newest"
	}
	among := "of " + s.Ref.String()
	if s.Ref.Kind == spec.KindNode {
		among = "on " + s.Ref.String()
	}
	if s.Node != "" {
		among += " on node/" + s.Node
	}
	switch {
	case s.Count == 0 && s.Node == "":
		return s.Ref.String()
	case s.Count == 0:
		return "the pods " + among
	case s.Count == 1:
		return fmt.Sprintf("the %s pod %s", which, among)
	}
	return fmt.Sprintf("the %d %s pods %s", s.Count, which, among)
}
