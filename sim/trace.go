package sim

import "time"

// Trace is the record of one run: all that a report needs. Every list is in
// order of time. Only Events enter the digest; the rest describes them.
type Trace struct {
	Events  []Event // Events[i].ID is i+1
	Lanes   []Lane  // in the order of their first appearance
	States  []State
	Windows []Window
	Samples []Sample
	Beliefs []Belief
	End     time.Duration
}

// Event returns the event with the given ID, which must not be zero.
func (t *Trace) Event(id EventID) Event { return t.Events[id-1] }

// Lane is a row of a timeline. An event belongs to the lane named by its object
// if there is one and the event's actor has no lane or is that lane's Parent,
// and otherwise to the lane named by its actor.
type Lane struct {
	Name string
	Role Role
	// Parent names the Component lane that this one belongs with, if any.
	Parent string
}

// Role says what a lane stands for.
type Role uint8

// The roles of lanes.
const (
	Component Role = iota // an actor, such as a kubelet or a controller
	Input                 // a feed of its parent
	Gate                  // a condition inside its parent
	Subject               // something acted upon, such as a pod
)

// State says how a lane stands from At until its next State or the end.
type State struct {
	At    time.Duration
	Lane  string
	Label string // a word or two, such as "running" or "shut"
	Tone  Tone
}

// Tone classifies a State for drawing.
type Tone uint8

// The tones of states.
const (
	Absent  Tone = iota // draw nothing
	Healthy             // running, open, current
	Waiting             // starting, shut, not yet heard from
	Ending              // stopping
	Down                // not running when it should be
)

// Window is the span of a fault on one lane. An empty Lane means every lane.
type Window struct {
	From, To time.Duration
	Lane     string
	Label    string
	Event    EventID // the event that began it
}

// Sample is a point of a step curve, with the bounds that it should keep.
type Sample struct {
	At     time.Duration
	Series string // the object measured
	Value  int
	// Low is the least Value allowed, and High the most that may be asked for.
	Low, High int
}

// Belief says what a component holds about a subject from At on or, if Truth is
// set, what it would hold if it knew everything. The two are in the same words,
// so they differ exactly when the component is wrong. An empty Value means
// "does not exist". An empty Subject clears everything that the holder believed.
type Belief struct {
	At      time.Duration
	Holder  string
	Subject string
	Value   string
	Truth   bool
}
