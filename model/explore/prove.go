package explore

import (
	"cmp"
	"context"

	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/internal/parallel"
	"example.com/simrun/model/internal/search/prove"
	"example.com/simrun/scenarios/spec"
)

const reduction = "every select and map order is tried; each latency and timer phase takes its least value, " +
	"but up to `delays` steps are put off past any of the steps due within their range; " +
	"periods and timeouts given as ranges take their least value"

// DefaultDelays is a bound on delays that small scenarios meet in seconds.
const DefaultDelays = prove.DefaultDelays

// Bounds limits a systematic search.
type Bounds struct {
	// Delays is how many steps of one run may be put off.
	Delays int `json:"delays"`
	// MaxOrderings is when to give up. Zero means 500,000.
	MaxOrderings int `json:"maxOrderings"`
	// Reduction is set by Prove. It says which orderings the bounds take in.
	Reduction string `json:"reduction"`
}

// Proof is the outcome of a systematic search. Its JSON is that of
// `simrun prove -o json`.
type Proof struct {
	// Complete is set only if every ordering within Bounds was tried and reached a
	// verdict. The search stops at its first finding.
	Complete bool `json:"complete"`
	// Orderings counts the runs made, and Pruned those that stopped at a state
	// which another had reached.
	Orderings int       `json:"orderings"`
	Pruned    int       `json:"pruned"`
	Bounds    Bounds    `json:"bounds"`
	Findings  []Finding `json:"findings"`
}

// Prove tries every ordering of a variant within bounds, those with the fewest
// delays first. As in [Search], no checks means the default ones. If ctx ends, it returns what it has along with ctx's error.
// It fails if an expect step fires in none of the orderings, since they then prove nothing of it.
func Prove(ctx context.Context, s *spec.Scenario, v spec.Variant, bounds Bounds) (*Proof, error) {
	bounds.MaxOrderings, bounds.Reduction = cmp.Or(bounds.MaxOrderings, prove.DefaultOrderings), reduction
	if v.Checks == nil {
		v.Checks = spec.Invariants()
	}
	subject := prove.Subject{Engine: cluster.Models{}, Scenario: s, Variant: v}
	var r prove.Result
	err := parallel.Safely(func() {
		r = subject.Search(ctx, prove.Bounds{Delays: bounds.Delays, Orderings: bounds.MaxOrderings}, prove.Violates)
	})
	if err == nil && r.Complete {
		err = r.Untested.Err(s)
	}
	if err != nil {
		return nil, err
	}
	proof := &Proof{Complete: r.Complete, Orderings: r.Orderings, Pruned: r.Pruned, Bounds: bounds, Findings: []Finding{}}
	if r.Choices == nil {
		return proof, ctx.Err()
	}
	replay := *s
	replay.Base = spec.Variant{Name: "default", Era: v.Era, Overrides: v.Overrides, Checks: v.Checks}
	replay.Variants, replay.Seed, replay.Runs, replay.Choices = []spec.Variant{replay.Base}, 1, 1, r.Choices
	f, err := publish(ctx, subject.Engine, &replay, r.Outcome.Findings[0].Invariant)
	f.FirstRun, f.Count = r.Orderings, 1
	proof.Findings = append(proof.Findings, f)
	return proof, err
}
