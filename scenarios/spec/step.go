package spec

import (
	"example.com/simrun/scenarios/internal/spec"
)

// Step is something that happens, and when.
//
// Its fields:
//
//	Line   int
//	At     time.Duration
//	When   *Trigger
//	Action Action
type Step = spec.Step

// Trigger fires a step once, After the Nth matching event.
//
// Its fields:
//
//	Event  Event
//	Actor  Pattern
//	Object Pattern
//	Nth    int
//	After  time.Duration
type Trigger = spec.Trigger

// Action is what a step does: a [Create], [Set], [Delete], [Rollback], [Apply],
// [Evict], [Drain], [Expect], [Always], or a fault.
//
// Its methods:
//
//	Verb() Verb
type Action = spec.Action

// Verb names a kind of action.
//
// Its methods:
//
//	Event() Event
type Verb = spec.Verb

// The verbs of actions, then of faults.
const (
	VerbCreate   Verb = spec.VerbCreate
	VerbSet      Verb = spec.VerbSet
	VerbDelete   Verb = spec.VerbDelete
	VerbRollback Verb = spec.VerbRollback
	VerbApply    Verb = spec.VerbApply
	VerbExpect   Verb = spec.VerbExpect
	VerbAlways   Verb = spec.VerbAlways
	VerbEvict    Verb = spec.VerbEvict
	VerbDrain    Verb = spec.VerbDrain

	VerbRestart    Verb = spec.VerbRestart
	VerbDelay      Verb = spec.VerbDelay
	VerbDisconnect Verb = spec.VerbDisconnect
	VerbPause      Verb = spec.VerbPause
	VerbOutage     Verb = spec.VerbOutage
	VerbFail       Verb = spec.VerbFail
	VerbCrash      Verb = spec.VerbCrash
	VerbDrop       Verb = spec.VerbDrop
	VerbStale      Verb = spec.VerbStale
	VerbCorrupt    Verb = spec.VerbCorrupt
	VerbUnhealthy  Verb = spec.VerbUnhealthy
	VerbPartition  Verb = spec.VerbPartition
	VerbReboot     Verb = spec.VerbReboot
)

// Selection is one named object or, if Count is above zero, that many active
// pods of the workload or the node that Ref names.
//
// Its fields:
//
//	Ref    Ref
//	Count  int
//	Newest bool
//	Node   string
type Selection = spec.Selection

// Create creates an object; for a static pod, it writes the manifest.
//
// Its fields and methods:
//
//	Object Object
//	Verb() Verb
type Create = spec.Create

// Set changes fields of an object.
//
// Its fields and methods:
//
//	Target  Selection
//	Changes []Change
//	Verb() Verb
type Set = spec.Set

// Cascade says what a deletion does to dependents.
type Cascade = spec.Cascade

// The ways to cascade, as kubectl names them.
const (
	Background Cascade = spec.Background
	Foreground Cascade = spec.Foreground
	Orphan     Cascade = spec.Orphan
)

// Delete deletes as kubectl does.
//
// Its fields and methods:
//
//	Target  Selection
//	Force   bool
//	Cascade Cascade
//	Verb() Verb
type Delete = spec.Delete

// Rollback returns a Deployment to a revision; zero means the previous one.
//
// Its fields and methods:
//
//	Deployment Ref
//	Revision   int
//	Verb() Verb
type Rollback = spec.Rollback

// Apply creates each object, or updates it if it exists.
//
// Its fields and methods:
//
//	Path    string
//	Objects []Object
//	Keeps   []Kept
//	Verb() Verb
type Apply = spec.Apply

// Kept is a field that an [Apply] leaves alone. Key is one entry of labels or of
// nodeSelector, and empty for any other field.
//
// Its fields:
//
//	Object Ref
//	Field  KeptField
//	Key    string
type Kept = spec.Kept

// KeptField names a field as a set step does.
// Its underlying type is string.
type KeptField = spec.KeptField

// Expect breaks the invariant "expect" unless every Want holds now.
//
// Its fields and methods:
//
//	Object Ref
//	Wants  []Want
//	Verb() Verb
type Expect = spec.Expect

// Always breaks the invariant "expect" at the first moment at which a Want does not hold.
// A For of zero is to the end of the run.
//
// Its fields and methods:
//
//	Object Ref
//	Wants  []Want
//	For    time.Duration
//	Verb() Verb
type Always = spec.Always

// Evict makes one request to the Eviction API for each pod, which a budget may refuse.
//
// Its fields and methods:
//
//	Pods Selection
//	Verb() Verb
type Evict = spec.Evict

// Drain does what kubectl drain --ignore-daemonsets --force does. Nodes is node/NAME, or has
// a "*" to take several in turn. A Timeout of zero is none.
//
// Its fields and methods:
//
//	Nodes   Pattern
//	Timeout time.Duration
//	Verb() Verb
type Drain = spec.Drain
