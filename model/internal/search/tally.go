package search

import (
	"slices"

	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/internal/search/shrink"
	"example.com/simrun/scenarios/spec"
)

// Run is a trial that was played.
type Run struct {
	Trial
	// Number is its place among the trials, counted from 0.
	Number int
}

// Tally is what a search has met so far.
type Tally struct {
	// Runs counts them all, and Incomplete those that reached no verdict.
	Runs, Incomplete int
	// Undecided is the earliest of those, and Err says why. Err is nil if there is none.
	Undecided Run
	Err       error
	// Cost is the sum of the runs' costs.
	Cost int64
	// Reached counts the runs in which each kind of event happened.
	Reached map[spec.Event]int
	// Failures has one entry for each reason, in the order in which they were met.
	Failures []*Failure
	// Untested follows the expect steps, which only a given scenario has.
	Untested cluster.Untested
}

// Failure is the runs that failed for one reason.
type Failure struct {
	Reason shrink.Reason
	Count  int
	// First is the earliest of them, and Message what its finding said.
	First   Run
	Message string
}

// Case is the first run, for the shrinker.
func (f *Failure) Case(v spec.Variant) shrink.Case {
	return shrink.Case{Scenario: f.First.Scenario, Variant: v, Seed: f.First.Seed, Reason: f.Reason}
}

// Halted reports whether any run has failed or reached no verdict.
func (t *Tally) Halted() bool { return len(t.Failures) > 0 || t.Err != nil }

// Broke reports whether any run has broken an invariant.
func (t *Tally) Broke(invariant spec.Invariant) bool {
	return slices.ContainsFunc(t.Failures, func(f *Failure) bool { return f.Reason.Invariant == invariant })
}

// add counts a run. reached is parallel to events.
func (t *Tally) add(run Run, attempt shrink.Attempt, reached []bool) {
	t.Runs++
	t.Untested.Add(attempt.Outcome)
	t.Cost += attempt.Cost()
	if attempt.Err != nil {
		t.Incomplete++
		if t.Err == nil || run.Number < t.Undecided.Number {
			t.Undecided, t.Err = run, attempt.Err
		}
	}
	for i, e := range events {
		if reached[i] {
			t.Reached[e]++
		}
	}
	for _, reason := range attempt.Reasons {
		f := t.failure(reason)
		if f.Count == 0 || run.Number < f.First.Number {
			f.First, f.Message = run, attempt.Message(reason.Invariant)
		}
		f.Count++
	}
}

// failure returns the entry of a reason, which it adds if need be.
func (t *Tally) failure(reason shrink.Reason) *Failure {
	if i := slices.IndexFunc(t.Failures, func(f *Failure) bool { return f.Reason == reason }); i >= 0 {
		return t.Failures[i]
	}
	f := &Failure{Reason: reason}
	t.Failures = append(t.Failures, f)
	return f
}
