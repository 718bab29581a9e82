// Package cluster assembles the modelled components for a scenario, plays its
// steps and collects the findings: one run.
package cluster

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"example.com/simrun/model/internal/check"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

const (
	// settleLook is how often a run that is past its duration is examined.
	settleLook = time.Second
	// slice is how many steps run between looks at the context.
	slice = 1 << 16

	// The default budget of steps grows with the cluster, the story and its length.
	budgetBase         = 2_000_000
	budgetPerItem      = 2_000
	budgetPerPodSecond = 2
)

// The reasons for which a run can end without a verdict.
var (
	ErrBudget    = errors.New("the run used up its event budget, which suggests a livelock")
	ErrAbandoned = errors.New("the chooser abandoned the run")
)

// Options says how to run a scenario.
type Options struct {
	Settings spec.Settings
	// Checks are the invariants to report, besides expect and users' own.
	Checks  []spec.Invariant
	Chooser sim.Chooser
	// Trace, unless nil, receives the record of the run.
	Trace *sim.Trace
	// Observe, unless nil, is told of each event.
	Observe func(sim.Event)
	// Budget is the most steps to run. Zero picks one to suit the scenario.
	Budget int64
	// Extension, unless nil, adds processes and kinds from outside the model.
	Extension Extension
}

// Outcome is what one run came to.
type Outcome struct {
	Findings []check.Finding
	Digest   uint64
	Steps    int64
	End      time.Duration
	// Err is nil if the run reached a verdict.
	Err error

	// cluster is nil if a Runner could not play the scenario.
	cluster *cluster
}

// Warnings lists the steps that never fired or touched nothing.
func (o *Outcome) Warnings() []string {
	if o.cluster == nil {
		return nil
	}
	return append(o.cluster.warnings(), o.cluster.guestWarnings()...)
}

// Summaries sums up each object that the scenario names.
func (o *Outcome) Summaries() map[string]check.Summary {
	if o.cluster == nil {
		return nil
	}
	c, summaries := o.cluster, map[string]check.Summary{}
	for declared := range declarations(c.scenario) {
		if _, other := declared.(spec.Other); !other && declared.Ref().Kind != spec.KindNode {
			key := c.store.Key(declared.Ref())
			summaries[key.Path] = c.judge.Summary(key)
		}
	}
	return summaries
}

// Cost is the work that the run took, in steps, counting its setting up. A user's
// process makes each step far dearer.
func (o *Outcome) Cost() int64 {
	const perObject, perRun, guestFactor = 10, 100, 50
	if o.cluster == nil {
		return perRun * guestFactor
	}
	cost := o.Steps + perObject*int64(len(o.cluster.store.Topic(spec.KindPod).Keys())+len(o.cluster.nodes)) + perRun
	if o.cluster.Extension != nil {
		cost *= guestFactor
	}
	return cost
}

// Breaks reports whether the run broke an invariant.
func (o *Outcome) Breaks(invariant spec.Invariant) bool {
	return slices.ContainsFunc(o.Findings, func(f check.Finding) bool { return f.Invariant == invariant })
}

// Play runs a scenario once.
func Play(ctx context.Context, s *spec.Scenario, o Options) *Outcome {
	c := newCluster(s, o)
	defer c.kernel.Close()
	c.populate()
	c.startProcesses()
	c.armSteps()
	err := c.runUntil(ctx, s.Duration)
	if err == nil {
		c.endFaults()
		err = c.settle(ctx)
	}
	if err == nil {
		c.conclude()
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
		switch {
		case c.runKernel(until, allowed):
			return nil
		case c.kernel.Steps()-before < allowed:
			return ErrAbandoned
		case c.kernel.Steps() >= c.budget:
			return fmt.Errorf("%w (%d steps by %s)", ErrBudget, c.budget, spec.FormatDuration(c.kernel.Elapsed().Round(time.Millisecond)))
		case ctx.Err() != nil:
			return ctx.Err()
		}
	}
}

// settle runs on until there is nothing left to wait for, or time is up.
func (c *cluster) settle(ctx context.Context) error {
	limit := sim.Never
	if c.config.Settle.Max != spec.Never {
		limit = c.scenario.Duration + c.config.Settle.Max
	}
	for now := c.kernel.Elapsed(); now < limit && (!c.idle() || !c.judge.Converged()); now = c.kernel.Elapsed() {
		next := min(max(now+settleLook, c.kernel.Due()), limit)
		if next == sim.Never {
			break
		}
		if err := c.runUntil(ctx, next); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (c *cluster) conclude() {
	c.judge.Conclude()
	if c.Extension != nil {
		c.Extension.Conclude()
	}
}

// report takes a finding from a checker.
func (c *cluster) report(f check.Finding) {
	if f.Invariant != spec.Expectation && slices.Contains(builtIn, f.Invariant) && !slices.Contains(c.Checks, f.Invariant) {
		return
	}
	f.At = c.kernel.Elapsed()
	c.findings = append(c.findings, f)
	note := sim.Finding{Invariant: string(f.Invariant), Message: f.Message, Believed: f.Believed, Truth: f.Truth}
	if c.Trace != nil {
		c.explainer.explain(f, &note)
	}
	sim.EmitAs(c.kernel, f.Actor, sim.Violation, f.Object, note)
}

var builtIn = spec.KnownInvariants()

func defaultBudget(s *spec.Scenario) int64 {
	items := int64(len(s.Nodes))
	for declared := range declarations(s) {
		items++
		switch o := declared.(type) {
		case spec.ReplicaSet:
			items += int64(o.Replicas)
		case spec.Deployment:
			items += int64(o.Replicas)
		}
	}
	for _, step := range s.Steps {
		if set, ok := step.Action.(spec.Set); ok {
			for _, change := range set.Changes {
				if replicas, ok := change.(spec.SetReplicas); ok {
					items += int64(replicas)
				}
			}
		}
	}
	return budgetBase + (items+int64(len(s.Steps)))*budgetPerItem + items*int64(s.Duration/time.Second)*budgetPerPodSecond
}

// declarations yields the objects that a scenario declares, creates or applies.
func declarations(s *spec.Scenario) func(func(spec.Object) bool) {
	return func(yield func(spec.Object) bool) {
		all := func(objects ...spec.Object) bool {
			return !slices.ContainsFunc(objects, func(o spec.Object) bool { return !yield(o) })
		}
		more := all(s.Objects...)
		for i := 0; more && i < len(s.Steps); i++ {
			switch a := s.Steps[i].Action.(type) {
			case spec.Create:
				more = yield(a.Object)
			case spec.Apply:
				more = all(a.Objects...)
			}
		}
	}
}
