package explore

import (
	"errors"

	"example.com/simrun/model"
	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/scenarios/spec"
)

// Played says what made a result's runs. Its first two fields are as in [model.VariantResult].
// They are empty in a result that was saved before they existed, which is of the models.
type Played struct {
	Engine     string `json:"engine,omitempty"`
	Kubernetes string `json:"kubernetes,omitempty"`
	// Notes say how that falls short of the release, and what the engine had to leave out.
	Notes []string `json:"notes,omitempty"`
	// NoVerdict is the first run that reached none, unless that was one of the models' and
	// used up its budget.
	NoVerdict *NoVerdict `json:"noVerdict,omitempty"`
}

// NoVerdict is a run that ended without one.
type NoVerdict struct {
	Reason string `json:"reason"`
	// Stacks is as in [model.VariantResult].
	Stacks string `json:"stacks,omitempty"`
	// Scenario is the text of a file that makes the run again.
	Scenario string `json:"scenario"`
}

func bind(engine model.Engine, v spec.Variant) (cluster.Bound, error) {
	return cluster.Bind(cluster.Sealed(engine).Open(), v, nil)
}

func playedBy(b cluster.Bound) Played {
	p := Played{Engine: string(cluster.NameOf(b.Engine)), Kubernetes: b.Kubernetes}
	if b.Caveat != "" {
		p.Notes = append(p.Notes, b.Caveat)
	}
	return p
}

// noVerdict describes the run of a seed that ended with an error, which may be nil.
func noVerdict(err error, s *spec.Scenario, v spec.Variant, seed uint64) *NoVerdict {
	if err == nil || errors.Is(err, cluster.ErrBudget) {
		return nil
	}
	run := *s
	run.Base = spec.Variant{Name: "default", Era: v.Era, Overrides: v.Overrides, Checks: v.Checks}
	run.Variants, run.Seed, run.Runs = []spec.Variant{run.Base}, seed, 1
	n := &NoVerdict{Reason: err.Error(), Scenario: string(spec.Marshal(&run))}
	if breakdown, ok := errors.AsType[*cluster.Breakdown](err); ok {
		n.Stacks = breakdown.Stacks
	}
	return n
}
