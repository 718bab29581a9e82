package spec

import (
	"slices"
	"strings"

	"example.com/simrun/scenarios/internal/lists"
	"example.com/simrun/scenarios/internal/phrase"
)

// Invariant names a property that a run can break. Names that start with
// "user/" belong to users' own checks.
type Invariant string

// The invariants of simrun/v1.
const (
	NoPrematureKill Invariant = "no-premature-kill"
	NoExcessDelete  Invariant = "no-excess-delete"
	NoSurplusPods   Invariant = "no-surplus-pods"
	RolloutBounds   Invariant = "rollout-bounds"
	NoStall         Invariant = "no-stall"
	CachesConverge  Invariant = "caches-converge"
	NoLeak          Invariant = "no-leak"
	Converges       Invariant = "converges"
	Expectation     Invariant = "expect"
	NoCrash         Invariant = "no-crash"

	NoWrongRejection   Invariant = "no-wrong-rejection"
	NoWrongCollection  Invariant = "no-wrong-collection"
	AtMostOne          Invariant = "at-most-one"
	NoChurn            Invariant = "no-churn"
	NoNeedlessEviction Invariant = "no-needless-eviction"
	StatusConverges    Invariant = "status-converges"
	BudgetHolds        Invariant = "budget-holds"
	JobRunsOnce        Invariant = "job-runs-once"
	NoLostTraffic      Invariant = "no-lost-traffic"
)

type invariantRow struct {
	name Invariant
	// byDefault is false for every invariant added since simrun/v1 was released, or
	// a saved file that names no checks would change its verdict.
	byDefault bool
}

var invariantTable = []invariantRow{
	{name: NoPrematureKill, byDefault: true},
	{name: NoExcessDelete, byDefault: true},
	{name: NoSurplusPods, byDefault: true},
	{name: RolloutBounds, byDefault: true},
	{name: NoStall, byDefault: true},
	{name: CachesConverge, byDefault: true},
	{name: NoLeak, byDefault: true},
	{name: Converges, byDefault: true},
	{name: Expectation, byDefault: true},
	{name: NoCrash},
	{name: NoWrongRejection},
	{name: NoWrongCollection},
	{name: AtMostOne},
	{name: NoChurn},
	{name: NoNeedlessEviction},
	{name: StatusConverges},
	{name: BudgetHolds},
	{name: JobRunsOnce},
	{name: NoLostTraffic},
}

// Invariants lists the checks that a scenario gets by default.
func Invariants() []Invariant {
	names := make([]Invariant, 0, len(invariantTable))
	for _, row := range invariantTable {
		if row.byDefault {
			names = append(names, row.name)
		}
	}
	return slices.Clip(names)
}

// KnownInvariants lists every built-in check: the default ones, and any that
// must be named to be checked.
func KnownInvariants() []Invariant {
	return lists.Map(invariantTable, func(row invariantRow) Invariant { return row.name })
}

// UserPrefix starts the names of users' own checks.
const UserPrefix = "user/"

// ParseInvariant reads the name of one of the [KnownInvariants], in any letter case, or
// of a user's own, which starts with "user/".
func ParseInvariant(text string) (Invariant, error) {
	text = strings.TrimSpace(text)
	if n := len(UserPrefix); len(text) > n && strings.EqualFold(text[:n], UserPrefix) && phrase.IsPrintable(text) {
		return Invariant(UserPrefix + text[n:]), nil
	}
	return phrase.ParseKeyword("invariant", text, KnownInvariants())
}
