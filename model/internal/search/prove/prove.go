// Package prove tries every ordering of a scenario within bounds.
package prove

import (
	"context"
	"errors"
	"slices"

	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/internal/search/script"
	"example.com/simrun/scenarios/spec"
)

const (
	// DefaultDelays is a bound on delays that small scenarios meet in seconds.
	DefaultDelays = 2
	// DefaultOrderings is when to give up, unless the user says otherwise.
	DefaultOrderings = 500_000
	// maxVisited caps the table of states. Beyond it less is pruned, and nothing lost.
	maxVisited = 4_000_000
)

// Subject is what a systematic search plays.
type Subject struct {
	Engine   cluster.Engine
	Scenario *spec.Scenario
	Variant  spec.Variant
	// Budget is that of each run.
	Budget int64
}

// Bounds limits a search.
type Bounds struct {
	// Delays is how many steps of one run may be put off.
	Delays int
	// The search gives up after Orderings runs, or once they have cost Cost, in the
	// units of [cluster.Outcome.Cost]. Either is no limit unless it is above zero.
	Orderings int
	Cost      int64
}

// Result is how far a search got.
type Result struct {
	// Complete is set only if every ordering within the bounds reached a verdict, and
	// none was wanted.
	Complete bool
	// Orderings counts the runs made, and Pruned those that stopped at a state which
	// another had reached.
	Orderings, Pruned int
	// Choices is the ordering that was wanted, as a scenario gives it, and Outcome is
	// its run. Both are nil if there was none.
	Choices []int
	Outcome *cluster.Outcome
	// Untested follows the expect steps through the orderings.
	Untested cluster.Untested
}

// Violates reports whether a run broke any invariant.
func Violates(o *cluster.Outcome) bool { return len(o.Findings) > 0 }

// Search tries orderings, those with the fewest delays first, until it meets one
// that is wanted or ctx ends.
func (s Subject) Search(ctx context.Context, bounds Bounds, wanted func(*cluster.Outcome) bool) Result {
	p := &prover{Subject: s, bounds: bounds, wanted: wanted, prune: true}
	return p.search(ctx)
}

func (s Subject) play(ctx context.Context, settings spec.Settings, chooser *script.Chooser) *cluster.Outcome {
	return s.Engine.Play(ctx, s.Scenario, cluster.Options{Settings: settings, Checks: s.Variant.Checks, Chooser: chooser, Budget: s.Budget})
}

type prover struct {
	Subject
	bounds Bounds
	wanted func(*cluster.Outcome) bool
	prune  bool

	settings spec.Settings
	result   Result
	cost     int64
	// visited has, for each state, the most delays that were left on reaching it.
	visited map[uint64]int8
}

// search deepens the bound one delay at a time. Each round costs so much more
// than the last that repeating the earlier ones is cheap.
func (p *prover) search(ctx context.Context) Result {
	p.settings = p.Variant.Settings()
	for delays := 0; delays <= p.bounds.Delays; delays++ {
		p.visited = map[uint64]int8{}
		more := p.branch(ctx, nil, delays)
		if !more {
			return p.result
		}
	}
	p.result.Complete = true
	return p.result
}

func (p *prover) spent() bool {
	return (p.bounds.Orderings > 0 && p.result.Orderings >= p.bounds.Orderings) || (p.bounds.Cost > 0 && p.cost >= p.bounds.Cost)
}

// branch runs one script, then every script that departs from its run after the
// last scripted decision. It reports whether the search may go on.
func (p *prover) branch(ctx context.Context, choices []int, delays int) bool {
	if p.spent() || ctx.Err() != nil {
		return false
	}
	made, more := p.run(ctx, choices, delays)
	first := 0
	if len(choices) > 0 {
		first = choices[len(choices)-2] + 1
	}
	for i := first; more && i < len(made); i++ {
		left := delays
		if made[i].Delay {
			left--
		}
		for option := 1; more && left >= 0 && option < made[i].Options; option++ {
			more = p.branch(ctx, append(slices.Clip(choices), i, option), left)
		}
	}
	return more
}

func (p *prover) run(ctx context.Context, choices []int, delays int) (made []script.Decision, more bool) {
	chooser := &script.Chooser{Choices: choices}
	if p.prune {
		left := int8(min(delays, 100))
		chooser.OnVisit = func(state uint64) bool {
			if most, seen := p.visited[state]; seen && most >= left {
				return false
			}
			if len(p.visited) < maxVisited {
				p.visited[state] = left
			}
			return true
		}
	}
	outcome := p.play(ctx, p.settings, chooser)
	p.result.Orderings++
	p.result.Untested.Add(outcome)
	p.cost += outcome.Cost()
	if errors.Is(outcome.Err, cluster.ErrAbandoned) {
		p.result.Pruned++
	} else if outcome.Err != nil {
		return nil, false
	}
	if p.wanted(outcome) {
		p.result.Choices, p.result.Outcome = chooser.Taken(), outcome
		return nil, false
	}
	return chooser.Made, true
}
