package spec

import "example.com/simrun/scenarios/internal/spec"

// More invariants that are checked only when they are named.
const (
	NoWrongRejection   Invariant = spec.NoWrongRejection
	NoWrongCollection  Invariant = spec.NoWrongCollection
	AtMostOne          Invariant = spec.AtMostOne
	NoChurn            Invariant = spec.NoChurn
	NoNeedlessEviction Invariant = spec.NoNeedlessEviction
	StatusConverges    Invariant = spec.StatusConverges
	BudgetHolds        Invariant = spec.BudgetHolds
	JobRunsOnce        Invariant = spec.JobRunsOnce
	NoLostTraffic      Invariant = spec.NoLostTraffic
)
