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
// [Expect], or a fault.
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
)

// Selection is one named object or, if Count is above zero, that many active
// pods of the workload that Ref names.
//
// Its fields:
//
//	Ref    Ref
//	Count  int
//	Newest bool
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

// Field is a field of an object's summary.
type Field = spec.Field

// The fields of summaries.
const (
	FieldReplicas    Field = spec.FieldReplicas
	FieldRunning     Field = spec.FieldRunning
	FieldReady       Field = spec.FieldReady
	FieldStarts      Field = spec.FieldStarts
	FieldImages      Field = spec.FieldImages
	FieldMinReady    Field = spec.FieldMinReady
	FieldPeakPods    Field = spec.FieldPeakPods
	FieldCreated     Field = spec.FieldCreated
	FieldDeleted     Field = spec.FieldDeleted
	FieldRevisions   Field = spec.FieldRevisions
	FieldScaleWrites Field = spec.FieldScaleWrites
	FieldBalancers   Field = spec.FieldBalancers
)

// Want is a [WantCount], [WantImage], [WantRevision] or [WantScaleWrites].
type Want = spec.Want

// WantCount expects a value of a field that is a single number.
//
// Its fields:
//
//	Field Field
//	Count int
type WantCount = spec.WantCount

// WantImage expects so many running instances of an image.
//
// Its fields:
//
//	Image string
//	Count int
type WantImage = spec.WantImage

// WantRevision expects the spec replicas of one revision's ReplicaSet.
//
// Its fields:
//
//	Revision int
//	Replicas int
type WantRevision = spec.WantRevision

// WantScaleWrites expects the whole list of [revision, replicas] writes.
// Its underlying type is [][2]int.
type WantScaleWrites = spec.WantScaleWrites
