// Package engine plays one scenario on Kubernetes' own code.
package engine

import (
	"context"
	"errors"
	"fmt"
	"os"

	"example.com/simrun/model/internal/child"
	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/internal/host/bubble"
	"example.com/simrun/model/real/internal/node"
	"example.com/simrun/model/real/internal/simruntime"
	"example.com/simrun/model/real/internal/virtual"
	"example.com/simrun/model/real/internal/world"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// Request is what a run on this engine needs beyond one on the models. Its Beat may be nil.
type Request = child.Run

// Play runs a scenario once, with a seed for its chooser. A program can call it only
// once, and its working directory is then r.Dir.
func Play(s *spec.Scenario, o cluster.Options, r Request) *cluster.Outcome {
	return play(s, o, r, func(k *kubernetes) cluster.Kubernetes { return k })
}

func play(s *spec.Scenario, o cluster.Options, r Request, components func(*kubernetes) cluster.Kubernetes) *cluster.Outcome {
	seed, seeded := o.Chooser.(sim.Seed)
	if !seeded {
		return &cluster.Outcome{Err: errors.New("the real engine takes its orderings from seeds alone")}
	}
	if err := errors.Join(Refusal(s), os.Chdir(r.Dir)); err != nil {
		return &cluster.Outcome{Err: err}
	}
	w := &world.World{Scenario: s, Settings: o.Settings, Release: virtual.Release(r.Release), Dir: r.Dir, Log: r.Log}
	options := virtual.Options{
		Options: simruntime.Options{Seed: uint64(seed), Shuffle: true, OnCrash: w.Crashed},
		Release: w.Release, Log: w.Logger(), Verbosity: world.Verbosity,
	}
	var outcome *cluster.Outcome
	err := virtual.Run(options, func() {
		w.Bubble = bubble.New()
		o.Extension = components(&kubernetes{world: w, beat: r.Beat})
		outcome = cluster.Play(context.Background(), s, o)
	})
	if err != nil {
		return &cluster.Outcome{Err: fmt.Errorf("cannot play Kubernetes %s: %w", r.Release, err)}
	}
	return outcome
}

// Refusal says which of a scenario's nodes and steps this engine cannot play, and why.
func Refusal(s *spec.Scenario) error { return node.Refusal(s) }
