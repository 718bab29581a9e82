package operator

import "example.com/simrun/model/operator/internal/plan"

// Family is a sort of run that [Explore] makes.
type Family string

// The families. docs/operators.md lists the runs of each.
const (
	Crashes         = Family(plan.Crashes)
	FailedWrites    = Family(plan.FailedWrites)
	LostReplies     = Family(plan.LostReplies)
	LaggingCaches   = Family(plan.LaggingCaches)
	MissedDeletions = Family(plan.MissedDeletions)
	ChangedCounts   = Family(plan.ChangedCounts)
)
