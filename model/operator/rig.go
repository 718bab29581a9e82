package operator

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"testing"

	"example.com/simrun/model"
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
	// guarded, unless empty, is an invariant that counts as broken only where the
	// reference run keeps it. Without that, a shrinker could drop what a check looks for.
	guarded spec.Invariant

	// suspect is the first run with findings since the last that was recorded.
	suspect *suspect
	// doubts explains each recorded run that was not as it had been, by its digest.
	doubts map[string]string
}

func newRig(t *testing.T, ops []Operator) (*rig, error) {
	crew, err := newCrew(ops)
	return &rig{crew: crew, t: t, references: map[referenceKey]*reference{}, doubts: map[string]string{}}, err
}

// run is model.Run with the operators.
func (s *rig) run(scenario *spec.Scenario) (*model.Result, error) {
	s.suspect = nil
	result, err := model.Run(context.Background(), scenario, model.Options{Jobs: 1, Engine: model.Engine(cluster.Seal(s))})
	err = cmp.Or(s.err, err)
	if err != nil {
		return nil, err
	}
	for i := range result.Variants {
		if v := &result.Variants[i]; s.doubts[v.Digest] != "" {
			v.Warnings = append(v.Warnings, s.doubts[v.Digest])
		}
	}
	return result, nil
}

// Play implements [cluster.Engine].
func (s *rig) Play(ctx context.Context, scenario *spec.Scenario, o cluster.Options) *cluster.Outcome {
	ref := &reference{}
	if s.guarded != "" || !slices.Contains(s.skip, audit.SameEndState) {
		ref = s.reference(ctx, scenario, o.Settings)
	}
	outcome := s.play(ctx, scenario, o, s.extension(scenario, ref.state))
	if o.Trace == nil && slices.ContainsFunc(outcome.Findings, isFieldDifference) {
		changed := s.loosen(ctx, ref)
		if changed {
			o.Observe = nil
			outcome = s.play(ctx, scenario, o, s.extension(scenario, ref.state))
		}
	}
	if slices.Contains(ref.broken, s.guarded) {
		outcome.Findings = nil
	}
	s.compareWithSuspect(o, outcome)
	return outcome
}

func (s *rig) extension(scenario *spec.Scenario, want *audit.State) *extension {
	x := &extension{crew: &s.crew, World: ctrlruntime.NewWorld(s.api), config: audit.Config{Skip: s.skip, Duration: scenario.Duration, Reference: want}}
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

// suspect is a run that is expected to be replayed.
type suspect struct {
	options cluster.Options
	outcome *cluster.Outcome
}

const likelyCauses = "The likely cause is something that the simulation does not control: ranging over a map, " +
	"math/rand/v2 or crypto/rand, goroutines that share memory between API calls, or state that outlives Setup, " +
	"such as a package variable."

// compareWithSuspect notices a replay that differs from the run that it repeats.
func (s *rig) compareWithSuspect(o cluster.Options, outcome *cluster.Outcome) {
	first := s.suspect
	switch {
	case o.Trace != nil:
		s.suspect = nil
		if first != nil && first.options.Chooser == o.Chooser && first.outcome.Digest != outcome.Digest {
			f := first.outcome.Findings[0]
			s.doubts[fmt.Sprintf("%016x", outcome.Digest)] = fmt.Sprintf(
				"the run did not reproduce: its replay took another course. The first time, it broke %s: %s. %s", f.Invariant, f.Message, likelyCauses)
		}
	case first == nil && len(outcome.Findings) > 0:
		s.suspect = &suspect{o, outcome}
	}
}
