// Package guide chooses the trials of a search by what earlier ones did. It keeps those that
// did something new, and varies them. It knows nothing of settings, eras or known bugs.
package guide

import (
	"context"

	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/internal/search"
	"example.com/simrun/model/internal/search/generate"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// Search says what is searched.
type Search struct {
	Seed    uint64
	Kinds   generate.Options
	Variant spec.Variant
	// Jobs is as in [search.Loop]. It changes no trial.
	Jobs int
}

// Trials is for one run of a [search.Loop].
func Trials(s Search) search.Trials {
	t := trials{Search: s, settings: s.Variant.Settings(), fresh: search.Generated(s.Seed, s.Kinds)}
	switch {
	case s.Kinds.Real:
		g := &scout{trials: t}
		return search.Trials{Random: g.at, Plan: g.plan}
	case s.Kinds.Base == nil:
		g := &breeder{trials: t}
		return search.Trials{Random: g.at, Plan: g.plan}
	}
	// Every shard would have to repeat the lessons, and a user's cluster can be large.
	return search.Trials{Random: t.fresh}
}

// trials is where a guide gets them from.
type trials struct {
	Search
	settings spec.Settings
	fresh    func(n int) search.Trial
}

// varied is a variation on one of a corpus's trials, or a fresh one if it has none.
func (t trials) varied(c *corpus, n int) search.Trial {
	if len(c.kept) == 0 {
		return t.fresh(n)
	}
	dice := search.Dice(^t.Seed, n)
	return c.pick(dice).Varied(dice)
}

// onModels plays a trial that is no run of the search.
func (t trials) onModels(ctx context.Context, trial search.Trial) (*behaviour, *cluster.Outcome) {
	did := &behaviour{}
	outcome := cluster.Play(ctx, trial.Scenario, cluster.Options{Settings: t.settings, Checks: t.Variant.Checks, Chooser: sim.Seed(trial.Seed), Observe: did.Observe})
	did.Done(outcome)
	return did, outcome
}
