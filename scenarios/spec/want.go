package spec

import "example.com/simrun/scenarios/internal/spec"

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

	FieldPhase              Field = spec.FieldPhase
	FieldReason             Field = spec.FieldReason
	FieldNode               Field = spec.FieldNode
	FieldAPIReady           Field = spec.FieldAPIReady
	FieldExists             Field = spec.FieldExists
	FieldPeakRunning        Field = spec.FieldPeakRunning
	FieldTerminating        Field = spec.FieldTerminating
	FieldEvicted            Field = spec.FieldEvicted
	FieldSucceeded          Field = spec.FieldSucceeded
	FieldFailed             Field = spec.FieldFailed
	FieldComplete           Field = spec.FieldComplete
	FieldPods               Field = spec.FieldPods
	FieldEndpoints          Field = spec.FieldEndpoints
	FieldMinEndpoints       Field = spec.FieldMinEndpoints
	FieldDisruptionsAllowed Field = spec.FieldDisruptionsAllowed
)

// Want is a [WantCount], [WantImage] or [WantRevision], one of those as a range, or a
// [WantScaleWrites], [WantFlag], [WantText] or [WantFields].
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

// WantCountRange expects a field that is a single number to be within a range.
//
// Its fields:
//
//	Field Field
//	Range Range
type WantCountRange = spec.WantCountRange

// WantImageRange expects the running instances of an image to be within a range.
//
// Its fields:
//
//	Image string
//	Range Range
type WantImageRange = spec.WantImageRange

// WantRevisionRange expects the spec replicas of one revision's ReplicaSet to be within a range.
//
// Its fields:
//
//	Revision int
//	Range    Range
type WantRevisionRange = spec.WantRevisionRange

// WantFlag expects a value of a field that is true or false.
//
// Its fields:
//
//	Field Field
//	Value bool
type WantFlag = spec.WantFlag

// WantText expects a value of a field that is text.
//
// Its fields:
//
//	Field Field
//	Value string
type WantText = spec.WantText

// WantFields is a JSON object that an [Other] must contain. A mapping may have more keys
// than it gives, and a list more items. Where the object has a number, it may have the
// text of a [Range].
// Its underlying type is []byte.
type WantFields = spec.WantFields

// Range is the whole numbers from Min to Max, both included.
//
// Its fields and methods:
//
//	Min int
//	Max int
//	Contains(n int) bool
//	String() string
type Range = spec.Range

// Unbounded is the Max of a [Range] that has no upper end.
const Unbounded = spec.Unbounded

// ParseRange reads a comparison such as ">=2", "<3" or "2..4".
func ParseRange(text string) (Range, error) { return spec.ParseRange(text) }
