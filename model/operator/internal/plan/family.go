package plan

import (
	"slices"

	"example.com/simrun/model/internal/search"
	"example.com/simrun/model/internal/search/generate"
	"example.com/simrun/scenarios/spec"
)

// Family is a sort of trial.
type Family string

// The families.
const (
	Crashes         Family = "crashes"
	FailedWrites    Family = "failed-writes"
	LostReplies     Family = "lost-replies"
	LaggingCaches   Family = "lagging-caches"
	MissedDeletions Family = "missed-deletions"
	ChangedCounts   Family = "changed-counts"
)

type family struct {
	name Family
	// plans lists the steps that each systematic trial adds, the most promising first.
	plans func(*Survey) [][]spec.Step
	// faults are those that it allows in random trials.
	faults []generate.Fault
}

var families = []family{
	{Crashes, (*Survey).crashes, []generate.Fault{"restart", "crash"}},
	{FailedWrites, func(s *Survey) [][]spec.Step { return s.failures(false) }, []generate.Fault{"refuse", "outage"}},
	{LostReplies, func(s *Survey) [][]spec.Step { return s.failures(true) }, []generate.Fault{"lose-reply"}},
	{LaggingCaches, (*Survey).lags, []generate.Fault{"delay", "disconnect", "pause"}},
	{MissedDeletions, (*Survey).missedDeletions, []generate.Fault{"disconnect"}},
	{ChangedCounts, (*Survey).changedCounts, []generate.Fault{"delay"}},
}

// Families lists them all.
func Families() (names []Family) {
	for _, f := range families {
		names = append(names, f.name)
	}
	return names
}

// Trial is one run to try. Its Family is empty unless it is systematic and adds steps.
type Trial struct {
	search.Trial
	Family Family
	// Deletes is set if it adds a deletion to the story.
	Deletes bool
}

func (s *Survey) trialOf(family Family, seed uint64, added []spec.Step) Trial {
	deletes := slices.ContainsFunc(added, func(step spec.Step) bool { return step.Action.Verb() == spec.VerbDelete })
	return Trial{s.trial(seed, added...), family, deletes}
}

// Plan is an endless list of trials: the systematic ones, then random ones.
type Plan struct {
	Systematic []Trial
	random     func(n int) Trial
}

// At returns the trial of a number, counted from 0.
func (p Plan) At(n int) Trial {
	if n < len(p.Systematic) {
		return p.Systematic[n]
	}
	return p.random(n - len(p.Systematic))
}

// Plan begins with the scenario as it is. It then takes from each of the chosen families in
// turn, so that a short budget reaches them all.
func (s *Survey) Plan(chosen []Family) Plan {
	var turns [][]Trial
	var faults []generate.Fault
	for _, f := range families {
		if !slices.Contains(chosen, f.name) {
			continue
		}
		faults = append(faults, f.faults...)
		for i, steps := range f.plans(s) {
			if i == len(turns) {
				turns = append(turns, nil)
			}
			turns[i] = append(turns[i], s.trialOf(f.name, s.scenario.Seed, steps))
		}
	}
	observed := s.Observed
	if !slices.Contains(chosen, MissedDeletions) {
		observed.Subjects = nil
	}
	allowed := slices.DeleteFunc(generate.Healthy(), func(f generate.Fault) bool { return !slices.Contains(faults, f) })
	generated := search.Generated(s.scenario.Seed, generate.Options{Observed: &observed, Faults: allowed})
	asWritten := Trial{Trial: search.Trial{Scenario: s.scenario, Seed: s.scenario.Seed}}
	return Plan{
		Systematic: append([]Trial{asWritten}, slices.Concat(turns...)...),
		random: func(n int) Trial {
			added := generated(n)
			return s.trialOf("", added.Seed, added.Scenario.Steps)
		},
	}
}
