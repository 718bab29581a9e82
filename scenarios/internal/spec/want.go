package spec

// Field is a field of an object's summary.
type Field string

// The fields of summaries.
const (
	FieldReplicas    Field = "replicas"
	FieldRunning     Field = "running"
	FieldReady       Field = "ready"
	FieldStarts      Field = "starts"
	FieldImages      Field = "images"
	FieldMinReady    Field = "minReady"
	FieldPeakPods    Field = "peakPods"
	FieldCreated     Field = "created"
	FieldDeleted     Field = "deleted"
	FieldRevisions   Field = "revisions"
	FieldScaleWrites Field = "scaleWrites"
	FieldBalancers   Field = "balancers"

	FieldPhase              Field = "phase"
	FieldReason             Field = "reason"
	FieldNode               Field = "node"
	FieldAPIReady           Field = "apiReady"
	FieldExists             Field = "exists"
	FieldPeakRunning        Field = "peakRunning"
	FieldTerminating        Field = "terminating"
	FieldEvicted            Field = "evicted"
	FieldSucceeded          Field = "succeeded"
	FieldFailed             Field = "failed"
	FieldComplete           Field = "complete"
	FieldPods               Field = "pods"
	FieldEndpoints          Field = "endpoints"
	FieldMinEndpoints       Field = "minEndpoints"
	FieldDisruptionsAllowed Field = "disruptionsAllowed"
)

// Want is a [WantCount], [WantImage] or [WantRevision], one of those as a range, or a
// [WantScaleWrites], [WantFlag], [WantText] or [WantFields].
type Want interface{ isWant() }

// WantCount expects a value of a field that is a single number.
type WantCount struct {
	Field Field
	Count int
}

// WantImage expects so many running instances of an image.
type WantImage struct {
	Image string
	Count int
}

// WantRevision expects the spec replicas of one revision's ReplicaSet.
type WantRevision struct{ Revision, Replicas int }

// WantScaleWrites expects the whole list of [revision, replicas] writes.
type WantScaleWrites [][2]int

// WantCountRange expects a field that is a single number to be within a range.
type WantCountRange struct {
	Field Field
	Range Range
}

// WantImageRange expects the running instances of an image to be within a range.
type WantImageRange struct {
	Image string
	Range Range
}

// WantRevisionRange expects the spec replicas of one revision's ReplicaSet to be within a range.
type WantRevisionRange struct {
	Revision int
	Range    Range
}

// WantFlag expects a value of a field that is true or false.
type WantFlag struct {
	Field Field
	Value bool
}

// WantText expects a value of a field that is text.
type WantText struct {
	Field Field
	Value string
}

// WantFields is a JSON object that an [Other] must contain. A mapping may have more keys
// than it gives, and a list more items. Where the object has a number, it may have the
// text of a [Range].
type WantFields []byte

func (WantCount) isWant()         {}
func (WantImage) isWant()         {}
func (WantRevision) isWant()      {}
func (WantScaleWrites) isWant()   {}
func (WantCountRange) isWant()    {}
func (WantImageRange) isWant()    {}
func (WantRevisionRange) isWant() {}
func (WantFlag) isWant()          {}
func (WantText) isWant()          {}
func (WantFields) isWant()        {}
