package operator

import (
	"context"
	"slices"
	"testing"

	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/internal/fault"
	"example.com/simrun/model/internal/host/bubble"
	"example.com/simrun/model/internal/host/ctrlruntime"
	"example.com/simrun/model/operator/internal/audit"
	"example.com/simrun/scenarios/spec"
)

// rig is the engine of one call of Test, Explore or Run. It makes one run at a time.
type rig struct {
	crew
	t *testing.T
	// err is the first failure to run the operators at all. No run follows it.
	err error

	references map[referenceKey]*reference
	// confirmed lists the classes of differences from a reference that are not down to chance.
	confirmed []string
	// lead is as in audit.Config, while a cause is being published.
	lead string
	// searching is set once Explore has played the scenario as written.
	searching bool
}

func newRig(t *testing.T, ops []Operator) (*rig, error) {
	hushRootLog()
	crew, err := newCrew(ops)
	return &rig{crew: crew, t: t, references: map[referenceKey]*reference{}}, err
}

func (s *rig) extension(scenario *spec.Scenario, want *audit.Reference) *extension {
	x := &extension{crew: &s.crew, World: ctrlruntime.NewWorld(s.api), config: audit.Config{Skip: s.skip, Duration: scenario.Duration, Reference: want, Ignored: s.ignored, Lead: s.lead}}
	x.vetted = s.searching || want != nil
	x.Faultless = !slices.ContainsFunc(scenario.Steps, fault.In)
	if !x.Faultless {
		x.config.Calm = scenario.Duration
	}
	return x
}

// play makes one run, in a bubble of its own.
func (s *rig) play(ctx context.Context, scenario *spec.Scenario, o cluster.Options, x *extension) *cluster.Outcome {
	if s.err != nil {
		return &cluster.Outcome{Err: s.err}
	}
	var outcome *cluster.Outcome
	leaked, err := bubble.Play(s.t, func(b *bubble.Bubble) {
		defer x.close()
		x.Bubble, o.Extension = b, x
		outcome = cluster.Play(ctx, scenario, o)
	})
	if err == nil {
		x.leaked, err = leaked, x.err()
	}
	s.err = err
	if err != nil {
		return &cluster.Outcome{Err: err}
	}
	return outcome
}
