package operator

import (
	"cmp"
	"context"
	"fmt"

	"example.com/simrun/model"
	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

const likelyCauses = "The likely cause is something that the simulation does not control: ranging over a map, " +
	"math/rand/v2 or crypto/rand, goroutines that share memory between API calls, or state that outlives Setup, " +
	"such as a package variable. simrun's docs/operator-builds.md has a command that makes replays exact."

// run is model.Run with the operators.
func (s *rig) run(scenario *spec.Scenario) (*model.Result, error) {
	s.rehearse(scenario)
	engine := &replayer{rig: s, doubts: map[string]string{}}
	result, err := runOn(engine, scenario)
	err = cmp.Or(s.err, err)
	if err != nil {
		return nil, err
	}
	for i := range result.Variants {
		if v := &result.Variants[i]; engine.doubts[v.Digest] != "" {
			v.Warnings = append(v.Warnings, engine.doubts[v.Digest])
		}
	}
	return result, nil
}

func runOn(engine cluster.Engine, scenario *spec.Scenario) (*model.Result, error) {
	return model.Run(context.Background(), scenario, model.Options{Jobs: 1, Engine: model.Engine(cluster.Seal(engine))})
}

// replayer is the engine of one model.Run, which asks for a trace only when it replays a
// run in order to describe it. If the replay goes another way, the original stands.
type replayer struct {
	*rig
	// originals has the present variant's first run, and its first with findings.
	originals map[sim.Chooser]recording
	failed    bool
	// doubts explains each run with findings that did not reproduce, by its digest.
	doubts map[string]string
}

// Play implements [cluster.Engine].
func (p *replayer) Play(ctx context.Context, scenario *spec.Scenario, o cluster.Options) *cluster.Outcome {
	r := p.judge(ctx, take{Scenario: scenario, options: o})
	original, known := p.originals[o.Chooser]
	switch {
	case o.Trace == nil && (p.originals == nil || o.Chooser == sim.Seed(scenario.Seed)):
		p.originals, p.failed = map[sim.Chooser]recording{o.Chooser: r}, len(r.Findings) > 0
	case o.Trace == nil && !p.failed && len(r.Findings) > 0:
		p.originals[o.Chooser], p.failed = r, true
	case o.Trace != nil && known && original.Digest != r.Digest:
		if len(original.Findings) > 0 {
			f := original.Findings[0]
			p.doubts[fmt.Sprintf("%016x", original.Digest)] = fmt.Sprintf(
				"the run did not reproduce: its replay took another course. The story is of the first time, when it broke %s: %s. %s", f.Invariant, f.Message, likelyCauses)
		}
		r = original
	}
	return r.Play(ctx, scenario, o)
}
