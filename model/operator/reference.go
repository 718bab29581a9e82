package operator

import (
	"context"
	"slices"
	"time"

	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/internal/fault"
	"example.com/simrun/model/operator/internal/audit"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

const (
	// A difference counts once usualSamples more runs with no fault have lacked it or, if
	// it comes and goes in replays, mostSamples.
	usualSamples, mostSamples = 6, 32
	// Each sample happens lateness after the reference run, and draws from names that are
	// namesApart from the last one's.
	lateness   = 1100 * time.Millisecond
	namesApart = 1 << 20
)

// reference is how a scenario goes with no fault, and with caches that keep up.
type reference struct {
	// Reference is nil if the run gives nothing to compare with.
	*audit.Reference
	// faultless is the scenario without its faults.
	faultless *spec.Scenario
	settings  spec.Settings
	broken    []spec.Invariant
	// samples counts the further runs from which it has learnt what varies.
	samples, wanted int
	hastened        bool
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
	if known := s.references[key]; known != nil {
		return known
	}
	ref := &reference{faultless: faultless, settings: settings, wanted: usualSamples}
	history, broken := s.playCalmly(ctx, ref, faultless)
	if history != nil {
		ref.Reference = history.AsReference(faultless.Duration, settings.Settle.Max)
	}
	ref.broken, s.references[key] = broken, ref
	return ref
}

// playCalmly gives no history if the run has no end to compare with.
func (s *rig) playCalmly(ctx context.Context, ref *reference, scenario *spec.Scenario) (history *audit.History, broken []spec.Invariant) {
	x, o := s.extension(ref.faultless, nil), cluster.Options{Settings: ref.settings, Chooser: sim.Seed(1 + ref.samples)}
	x.Unhurried, x.namesSkipped = true, uint64(ref.samples)*namesApart
	x.vetted = x.vetted || ref.Reference != nil
	if ref.Reference != nil && ref.Horizon > 0 {
		o.End = max(ref.Horizon, scenario.Duration)
	}
	outcome := s.play(ctx, scenario, o, x)
	for _, f := range outcome.Findings {
		broken = append(broken, f.Invariant)
	}
	if outcome.Err != nil || slices.Contains(broken, audit.GoesQuiet) {
		return nil, broken
	}
	return x.history, broken
}

// sample plays a reference again, with another seed, other names and UIDs, and at another
// time, to learn what varies. It reports whether that has changed the reference.
func (s *rig) sample(ctx context.Context, ref *reference) bool {
	ref.samples++
	late := startingAt(lateness, ref.faultless)
	for i := 1; i < len(late.Steps); i++ {
		late.Steps[i].At += lateness
	}
	history, _ := s.playCalmly(ctx, ref, late)
	return history != nil && ref.Learn(history)
}

// hasten is sample with operators that start only after the last action.
func (s *rig) hasten(ctx context.Context, ref *reference) bool {
	ref.hastened = true
	var last time.Duration
	for _, step := range ref.faultless.Steps {
		if verb := step.Action.Verb(); verb != spec.VerbExpect && verb != spec.VerbAlways {
			last = max(last, step.At)
		}
	}
	history, _ := s.playCalmly(ctx, ref, startingAt(last+lateness, ref.faultless))
	return history != nil && ref.LearnHaste(history)
}

// startingAt is a scenario whose first step keeps the operators down until a time.
func startingAt(at time.Duration, scenario *spec.Scenario) *spec.Scenario {
	late := *scenario
	late.Duration += lateness
	late.Steps = append([]spec.Step{{Action: spec.Disruption{Kind: spec.VerbRestart, Target: processPrefix + "*", For: at}}}, scenario.Steps...)
	return &late
}
