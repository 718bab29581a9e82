package explore

import (
	"context"
	"errors"
	"slices"

	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/internal/parallel"
	"example.com/simrun/model/internal/search/script"
	"example.com/simrun/scenarios/spec"
)

const (
	defaultMaxOrderings = 500_000
	// maxVisited caps the table of states. Beyond it less is pruned, and nothing lost.
	maxVisited = 4_000_000

	reduction = "every select and map order is tried; each latency and timer phase takes its least value, " +
		"but up to `delays` steps are put off past any of the steps due within their range; " +
		"periods and timeouts given as ranges take their least value"
)

// DefaultDelays is a bound on delays that small scenarios meet in seconds.
const DefaultDelays = 2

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
// delays first. If ctx ends, it returns what it has along with ctx's error.
func Prove(ctx context.Context, s *spec.Scenario, v spec.Variant, bounds Bounds) (*Proof, error) {
	if bounds.MaxOrderings == 0 {
		bounds.MaxOrderings = defaultMaxOrderings
	}
	bounds.Reduction = reduction
	p := &prover{Proof: Proof{Bounds: bounds, Findings: []Finding{}}, engine: cluster.Models{}, scenario: s, variant: v, settings: v.Settings(), prune: true}
	var culprit []int
	var broken spec.Invariant
	p.visit = func(choices []int, outcome *cluster.Outcome) bool {
		if len(outcome.Findings) > 0 {
			culprit, broken = choices, outcome.Findings[0].Invariant
		}
		return broken == ""
	}
	if err := parallel.Safely(func() { p.search(ctx) }); err != nil {
		return nil, err
	}
	if broken == "" {
		return &p.Proof, ctx.Err()
	}
	replay := *s
	replay.Base = spec.Variant{Name: "default", Era: v.Era, Overrides: v.Overrides, Checks: v.Checks}
	replay.Variants, replay.Seed, replay.Runs, replay.Choices = []spec.Variant{replay.Base}, 1, 1, culprit
	if len(culprit) == 0 {
		replay.Choices = []int{0, 0}
	}
	f, err := publish(ctx, p.engine, &replay, broken)
	f.FirstRun, f.Count = p.Orderings, 1
	p.Findings = append(p.Findings, f)
	return &p.Proof, err
}

type prover struct {
	Proof
	engine   cluster.Engine
	scenario *spec.Scenario
	variant  spec.Variant
	settings spec.Settings
	prune    bool
	// visit is told of each run, and reports whether to go on.
	visit func(choices []int, outcome *cluster.Outcome) bool

	// visited has, for each state, the most delays that were left on reaching it.
	visited map[uint64]int8
	unsure  bool // a run reached no verdict
}

// search deepens the bound one delay at a time. Each round costs so much more
// than the last that repeating the earlier ones is cheap.
func (p *prover) search(ctx context.Context) {
	for delays := 0; delays <= p.Bounds.Delays; delays++ {
		p.visited = map[uint64]int8{}
		if !p.branch(ctx, nil, delays) {
			return
		}
	}
	p.Complete = !p.unsure
}

// branch runs one script, then every script that departs from its run after the
// last scripted decision. It reports whether the search may go on.
func (p *prover) branch(ctx context.Context, choices []int, delays int) bool {
	if p.Orderings == p.Bounds.MaxOrderings || ctx.Err() != nil {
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
	outcome := p.engine.Play(ctx, p.scenario, cluster.Options{Settings: p.settings, Checks: p.variant.Checks, Chooser: chooser})
	p.Orderings++
	if errors.Is(outcome.Err, cluster.ErrAbandoned) {
		p.Pruned++
	} else if outcome.Err != nil {
		p.unsure = true
		return nil, false
	}
	return chooser.Made, p.visit(choices, outcome)
}
