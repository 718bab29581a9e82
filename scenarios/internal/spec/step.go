package spec

import "time"

// Step is something that happens, and when.
type Step struct {
	// Line is where the step stands in its file, or zero.
	Line int
	// At is when the step fires or, with a When, when it is armed.
	At time.Duration
	// When is nil for a step that fires by the clock.
	When   *Trigger
	Action Action
}

// Trigger fires a step once, After the Nth matching event.
type Trigger struct {
	Event Event
	// Actor and Object match everything when empty.
	Actor, Object Pattern
	Nth           int // from 1
	After         time.Duration
}

// Action is what a step does: a [Create], [Set], [Delete], [Rollback], [Apply],
// [Evict], [Drain], [Expect], [Always], or a fault.
type Action interface {
	// Verb is the step's key in a file, such as "restart".
	Verb() Verb
}

// Verb names a kind of action.
type Verb string

// The verbs of actions.
const (
	VerbCreate   Verb = "create"
	VerbSet      Verb = "set"
	VerbDelete   Verb = "delete"
	VerbRollback Verb = "rollback"
	VerbApply    Verb = "apply"
	VerbExpect   Verb = "expect"
	VerbAlways   Verb = "always"
	VerbEvict    Verb = "evict"
	VerbDrain    Verb = "drain"
)

var actionVerbs = []Verb{VerbCreate, VerbSet, VerbDelete, VerbRollback, VerbApply, VerbExpect, VerbAlways, VerbEvict, VerbDrain}

// Selection is one named object or, if Count is above zero, that many active
// pods of the workload or the node that Ref names.
type Selection struct {
	Ref    Ref
	Count  int
	Newest bool // pick the newest pods rather than the oldest
	// Node, unless empty, leaves out the pods of a workload that are elsewhere.
	Node string
}

// Create creates an object; for a static pod, it writes the manifest.
type Create struct{ Object Object }

// Set changes fields of an object.
type Set struct {
	Target  Selection
	Changes []Change
}

// Cascade says what a deletion does to dependents.
type Cascade string

// The ways to cascade, as kubectl names them.
const (
	Background Cascade = "background"
	Foreground Cascade = "foreground"
	Orphan     Cascade = "orphan"
)

// Delete deletes as kubectl does.
type Delete struct {
	Target  Selection
	Force   bool // skip the grace period
	Cascade Cascade
}

// Rollback returns a Deployment to a revision; zero means the previous one.
type Rollback struct {
	Deployment Ref
	Revision   int
}

// Apply creates each object, or updates it if it exists.
type Apply struct {
	// Path is where the objects were read from, as the file gives it. It is empty
	// for objects given in place.
	Path    string
	Objects []Object
	// Keeps is the fields that stay as they are in those of Objects that exist.
	Keeps []Kept
}

// Kept is a field that an [Apply] leaves alone.
type Kept struct {
	Object Ref
	Field  KeptField
	// Key is one entry of labels or of nodeSelector, and empty for any other field.
	Key string
}

// KeptField names a field as a set step does.
type KeptField string

// Expect breaks the invariant "expect" unless every Want holds now.
type Expect struct {
	Object Ref
	Wants  []Want
}

// Always breaks the invariant "expect" at the first moment at which a Want does not hold.
type Always struct {
	Object Ref
	Wants  []Want
	// For is how long it watches. Zero is to the end of the run.
	For time.Duration
}

// Evict makes one request to the Eviction API for each pod, which a budget may refuse.
type Evict struct{ Pods Selection }

// Drain does what kubectl drain --ignore-daemonsets --force does.
type Drain struct {
	// Nodes is node/NAME. With a "*", the nodes are drained one after another, and each
	// is uncordoned when it is empty.
	Nodes Pattern
	// Timeout is how long one node may take. Zero is for ever.
	Timeout time.Duration
}

// Verb implements [Action].
func (Create) Verb() Verb { return VerbCreate }

// Verb implements [Action].
func (Set) Verb() Verb { return VerbSet }

// Verb implements [Action].
func (Delete) Verb() Verb { return VerbDelete }

// Verb implements [Action].
func (Rollback) Verb() Verb { return VerbRollback }

// Verb implements [Action].
func (Apply) Verb() Verb { return VerbApply }

// Verb implements [Action].
func (Expect) Verb() Verb { return VerbExpect }

// Verb implements [Action].
func (Always) Verb() Verb { return VerbAlways }

// Verb implements [Action].
func (Evict) Verb() Verb { return VerbEvict }

// Verb implements [Action].
func (Drain) Verb() Verb { return VerbDrain }
