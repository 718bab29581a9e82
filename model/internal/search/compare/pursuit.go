package compare

import (
	"context"
	"slices"

	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/internal/podhistory"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// trial is a real run, and how the models are to be played against it.
type trial struct {
	actual   run
	settings spec.Settings
	checks   []spec.Invariant
	seed     sim.Seed
	runs     int
	// heldFeeds is [cluster.Options.PausesHoldFeeds].
	heldFeeds bool
}

// A guide proposes the runs among which a real one is sought.
type guide interface {
	// next proposes a run that may account for one of the open facets.
	next(open []facet) *attempt
	// learn takes in that run's view, and the facets that are still open.
	learn(a *attempt, model *view, open []facet)
}

// pursuit is the search for a real run among the models' runs of one scenario.
type pursuit struct {
	*trial
	seen   *view
	placed *spec.Scenario
	course *course
	seeker seeker
	// open is the facets that no run has accounted for, once begun is set.
	open  []facet
	begun bool
}

// seek plays a scenario on the models until they account for the real run, or the runs are spent.
func (t *trial) seek(ctx context.Context, s *spec.Scenario) *pursuit {
	p := &pursuit{trial: t, seen: viewOf(t.actual), placed: placedAs(s, t.actual.pods.Start), course: courseOf(t.actual.pods.Waits)}
	p.seeker = seeker{dice: dice{seed: t.seed, entries: t.actual.pods.Entries}, actual: p.seen}
	p.spend(ctx, &p.seeker)
	return p
}

// deepen spends four times as much again, in turns between two guides.
func (p *pursuit) deepen(ctx context.Context) {
	const otherSeeds = 1 << 32
	f := &follower{dice: dice{seed: p.seed + otherSeeds, entries: p.actual.pods.Entries}, actual: p.seen}
	for _, g := range []guide{f, &p.seeker, f, &p.seeker} {
		p.spend(ctx, g)
	}
}

func (p *pursuit) spend(ctx context.Context, g guide) {
	var steps int64
	for i := 0; i < p.runs && steps < mostSteps && (!p.begun || len(p.open) > 0) && ctx.Err() == nil; i++ {
		a := g.next(p.open)
		model := p.attempt(ctx, a)
		steps += model.steps
		if !p.begun {
			p.open, p.begun = slices.Concat(values(p.seen, model), lives(p.seen, model)), true
		}
		p.open = slices.DeleteFunc(p.open, func(f facet) bool { return f.admit(model) })
		g.learn(a, model, p.open)
	}
}

func (p *pursuit) attempt(ctx context.Context, a *attempt) *view {
	options := cluster.Options{Settings: p.settings, Checks: p.checks, Pods: &podhistory.History{}, PausesHoldFeeds: p.heldFeeds}
	options.Score = scoringAs(p.actual.pods.Binds, options.Pods)
	options.Chooser = timed{a, options.Pods.Now}
	if a.steered {
		a.helm = helm{course: p.course, now: options.Pods.Now, used: map[uint64]bool{}}
	}
	if a.cut {
		options.End = p.actual.End
	}
	return viewOf(play(ctx, cluster.Models{}, p.placed, options, func(e sim.Event) bool {
		a.now = e.At
		return isLandmark(e)
	}))
}

func (p *pursuit) differences() (all []Difference) {
	for _, f := range p.open {
		all = append(all, f.difference())
	}
	return all
}
