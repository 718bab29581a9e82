// Package cluster assembles the modelled components for a scenario, plays its
// steps and collects the findings: one run.
package cluster

import (
	"context"
	"errors"
	"fmt"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/podhistory"
	"example.com/simrun/model/internal/truth"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// slice is how many steps run between looks at the context.
const slice = 1 << 12

// The reasons for which a run can end without a verdict.
var (
	ErrBudget    = errors.New("the run used up its event budget")
	ErrSettle    = errors.New("the run reached the limit of the setting settle")
	ErrAbandoned = errors.New("the chooser abandoned the run")
)

// Options says how to run a scenario.
type Options struct {
	Settings spec.Settings
	// Checks are the invariants to report, besides expect, no-crash and users' own.
	Checks []spec.Invariant
	// Observed has the run judged by the invariants that were not asked for too. That changes
	// neither its findings nor its digest.
	Observed bool
	Chooser  sim.Chooser
	// Trace, unless nil, receives the record of the run.
	Trace *sim.Trace
	// Observe, unless nil, is told of each event.
	Observe func(sim.Event)
	// Budget is the most steps to run. Zero picks one to suit the scenario.
	Budget int64
	// End, unless zero, is when the run ends, settled or not. It is not before the scenario's duration.
	End time.Duration
	// Extension, unless nil, adds processes and kinds from outside the model.
	Extension Extension
	// Pods, unless nil, receives the history of the pods.
	Pods *podhistory.History
	// PausesHoldFeeds is that of [api.Server].
	PausesHoldFeeds bool
	// Score, unless nil, takes the place of the modelled scheduler's scoring: it returns a
	// node that fits, or "" to leave the choice to the model.
	Score func(t *truth.State, pod *api.Pod, fits func(node string) bool) string
}

// Play runs a scenario once.
func Play(ctx context.Context, s *spec.Scenario, o Options) *Outcome {
	c := newCluster(s, o)
	defer c.kernel.Close()
	err := c.start(ctx)
	if err == nil && o.Pods != nil {
		o.Pods.Follow(c.truth)
		if c.kubernetes != nil {
			c.server.FeedRequested = o.Pods.Requested
		}
	}
	if err == nil {
		c.armSteps()
		err = c.runUntil(ctx, s.Duration)
	}
	if err == nil {
		c.over = true
		c.judge.Closing()
		c.faults.EndAll()
		err = c.finish(ctx)
	}
	if err == nil {
		c.judge.Conclude()
	}
	if o.Trace != nil {
		o.Trace.End = c.kernel.Elapsed()
	}
	return &Outcome{Findings: c.findings, Digest: c.kernel.Digest(), Steps: c.kernel.Steps(), End: c.kernel.Elapsed(), Err: err, cluster: c}
}

func (c *cluster) runUntil(ctx context.Context, until time.Duration) error {
	for {
		before := c.kernel.Steps()
		allowed := min(c.budget-before, slice)
		reached := c.clock.Run(until, allowed)
		switch {
		case reached:
			return nil
		case c.kernel.Steps()-before < allowed:
			return ErrAbandoned
		case c.kernel.Steps() >= c.budget:
			return fmt.Errorf("%w, which suggests a livelock (%s)", ErrBudget, c.spent())
		case ctx.Err() != nil:
			return ctx.Err()
		}
	}
}
