package operator

import (
	"context"
	"slices"
	"strings"

	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/internal/fault"
	"example.com/simrun/model/internal/invariant"
	"example.com/simrun/model/operator/internal/audit"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// reference is how a scenario goes with no fault, and with caches that keep up.
type reference struct {
	// faultless is the scenario without its faults.
	faultless *spec.Scenario
	settings  spec.Settings
	// state is nil if the run gives nothing to compare with.
	state    *audit.State
	broken   []spec.Invariant
	loosened bool
}

type referenceKey struct {
	faultless string
	settings  spec.Settings
}

// reference returns that of a scenario, whatever its faults and seed.
func (s *rig) reference(ctx context.Context, scenario *spec.Scenario, settings spec.Settings) *reference {
	faultless := &spec.Scenario{
		Duration: scenario.Duration, Nodes: scenario.Nodes, Objects: scenario.Objects, Images: scenario.Images,
		Steps: slices.DeleteFunc(slices.Clone(scenario.Steps), fault.In),
	}
	key := referenceKey{string(spec.Marshal(faultless)), settings}
	ref := s.references[key]
	if ref == nil {
		ref = &reference{faultless: faultless, settings: settings}
		ref.state, ref.broken = s.playCalmly(ctx, ref, 1)
		s.references[key] = ref
	}
	return ref
}

func (s *rig) playCalmly(ctx context.Context, ref *reference, seed sim.Seed) (state *audit.State, broken []spec.Invariant) {
	x := s.extension(ref.faultless, nil)
	x.Unhurried = true
	outcome := s.play(ctx, ref.faultless, cluster.Options{Settings: ref.settings, Chooser: seed}, x)
	for _, f := range outcome.Findings {
		broken = append(broken, f.Invariant)
	}
	if outcome.Err != nil || slices.Contains(broken, audit.GoesQuiet) {
		return nil, broken
	}
	return x.history.State(), broken
}

// loosen plays a reference a second time, to learn which fields are random. It reports
// whether that has changed the reference.
func (s *rig) loosen(ctx context.Context, ref *reference) bool {
	if ref.loosened {
		return false
	}
	ref.loosened = true
	other, _ := s.playCalmly(ctx, ref, 2)
	return other != nil && ref.state.Loosen(other)
}

func isFieldDifference(f invariant.Finding) bool {
	return f.Invariant == audit.SameEndState && strings.HasPrefix(f.Class, audit.FieldClass)
}
