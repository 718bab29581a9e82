// Package audit holds the checkers of users' operators, one a file, and the [History]
// that they share. They read the true state and what the operators did.
package audit

import (
	"slices"
	"time"

	"example.com/simrun/model/internal/invariant"
	"example.com/simrun/scenarios/spec"
)

// The built-in checks.
const (
	NoPanic          spec.Invariant = "user/no-panic"
	GoesQuiet        spec.Invariant = "user/goes-quiet"
	NoStuckDeletion  spec.Invariant = "user/no-stuck-deletion"
	NoOrphan         spec.Invariant = "user/no-orphan"
	NoNamesakeDelete spec.Invariant = "user/no-namesake-delete"
	NoExcessChildren spec.Invariant = "user/no-excess-children"
	SameEndState     spec.Invariant = "user/same-end-state"
)

type row struct {
	invariant spec.Invariant
	checker   func(reporter) invariant.Checker
}

// Findings of one moment come in the order of first, the users' checks, and last.
var (
	first = []row{
		{NoPanic, func(r reporter) invariant.Checker { return &noPanic{r} }},
		{GoesQuiet, func(r reporter) invariant.Checker { return &goesQuiet{reporter: r} }},
		{NoStuckDeletion, func(r reporter) invariant.Checker { return &stuckDeletion{r} }},
		{NoOrphan, func(r reporter) invariant.Checker { return &orphan{reporter: r} }},
		{NoNamesakeDelete, func(r reporter) invariant.Checker { return &namesakeDelete{r} }},
	}
	last = []row{
		{NoExcessChildren, func(r reporter) invariant.Checker { return &excessChildren{reporter: r} }},
		{SameEndState, func(r reporter) invariant.Checker { return &sameEndState{r} }},
	}
)

// Compares reports whether a check sets a run beside its reference.
func Compares(check spec.Invariant) bool { return check == SameEndState || check == NoExcessChildren }

// BuiltIn lists the built-in checks.
func BuiltIn() (names []spec.Invariant) {
	for _, r := range slices.Concat(first, last) {
		names = append(names, r.invariant)
	}
	return names
}

// Config is what to check in a run.
type Config struct {
	Skip []spec.Invariant
	// Calm is the time from which no fault is active, and Duration the scenario's.
	Calm, Duration time.Duration
	// Reference, unless nil, is how the run should go, but for what is Ignored.
	Reference *Reference
	Ignored   []Ignored
	// Lead, unless empty, is the class that same-end-state looks for. It reports that first, or else nothing.
	Lead string
	// Rejoin, unless nil, lets a recorded run stop once it has rejoined the reference.
	Rejoin *Agenda
}

// Agenda is how many actions and faults a scenario has, and how long the longest lasts.
type Agenda struct {
	Steps   int
	Longest time.Duration
}

// AddCheckers gives a judge the built-in checks and the users' own, less those to skip.
func AddCheckers(judge *invariant.Judge, history *History, config Config) error {
	users, err := userRows(history)
	if err != nil {
		return err
	}
	shared := &audit{History: history, Config: config, reported: map[occurrence]bool{}}
	history.ignored = config.Ignored
	judge.Add(SameEndState, &rejoin{audit: shared})
	for _, r := range slices.Concat(first, users, last) {
		if !slices.Contains(config.Skip, r.invariant) {
			judge.Add(r.invariant, r.checker(reporter{audit: shared, invariant: r.invariant}))
		}
	}
	return nil
}
