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
)

// Want is a [WantCount], [WantImage], [WantRevision] or [WantScaleWrites].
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

func (WantCount) isWant()       {}
func (WantImage) isWant()       {}
func (WantRevision) isWant()    {}
func (WantScaleWrites) isWant() {}
