package cluster

import (
	"cmp"
	"slices"
	"time"

	"example.com/simrun/model/internal/invariant"
	"example.com/simrun/model/internal/truth"
	"example.com/simrun/scenarios/spec"
)

// Outcome is what one run came to.
type Outcome struct {
	Findings []invariant.Finding
	Digest   uint64
	Steps    int64
	End      time.Duration
	// Err is nil if the run reached a verdict.
	Err error

	// Elsewhere is the rest of a run that another process made.
	Elsewhere Details
	// cluster is nil unless this process made the run.
	cluster *cluster
}

// Details is what the methods of an Outcome work out from its run.
type Details struct {
	Warnings  []string
	CutShort  []string
	Unfired   []int
	Summaries map[string]truth.Summary
	Cost      int64
	Harm      Harm
	// Coverage numbers the blocks of code that the run reached, if its program counts them.
	Coverage []uint32
}

// Harm is what an observed run did that its verdict does not show.
type Harm struct {
	// Observations are the findings of the invariants that were not asked for. If the run
	// was recorded, the Clues of each are its whole story.
	Observations []invariant.Finding
	// Shortfalls has a line for each workload that fell below its bounds or is short of its goal.
	Shortfalls []string
}

// Harm is empty unless the run was observed.
func (o *Outcome) Harm() Harm {
	if o.cluster == nil {
		return o.Elsewhere.Harm
	}
	return Harm{o.cluster.observations, o.cluster.judge.Shortfalls()}
}

// Warnings lists the steps that never fired, touched nothing or were cut short.
func (o *Outcome) Warnings() []string {
	if o.cluster == nil {
		return o.Elsewhere.Warnings
	}
	warnings := o.cluster.warnings()
	for _, more := range o.cluster.warn {
		warnings = append(warnings, more()...)
	}
	return warnings
}

// CutShort is those of the warnings that are of a fault which the duration ended early.
func (o *Outcome) CutShort() (warnings []string) {
	if o.cluster == nil {
		return o.Elsewhere.CutShort
	}
	for i := range o.cluster.steps {
		if s := &o.cluster.steps[i]; s.cut {
			warnings = append(warnings, s.cutShort())
		}
	}
	return warnings
}

// Summaries sums up each object that the scenario names, if its kind has a summary.
func (o *Outcome) Summaries() map[string]truth.Summary {
	if o.cluster == nil {
		return o.Elsewhere.Summaries
	}
	c, summaries := o.cluster, map[string]truth.Summary{}
	add := func(ref spec.Ref) {
		if len(truth.Fields(ref.Kind)) > 0 {
			summaries[ref.String()] = c.truth.Summary(c.store.Key(ref))
		}
	}
	for _, declared := range c.scenario.Nodes {
		add(declared.Ref())
	}
	for declared := range declarations(c.scenario) {
		add(declared.Ref())
	}
	return summaries
}

// Cost is the work that the run took, in steps, counting its setting up. A user's
// process makes each step far dearer.
func (o *Outcome) Cost() int64 {
	const perObject, perRun, guestFactor = 10, 100, 50
	if o.cluster == nil {
		return cmp.Or(o.Elsewhere.Cost, perRun*guestFactor)
	}
	cost := o.Steps + perObject*int64(len(o.cluster.store.Topic(spec.KindPod).Keys())+len(o.cluster.nodes)) + perRun
	if o.cluster.Extension != nil {
		cost *= guestFactor
	}
	return cost
}

// Breaks reports whether the run broke an invariant.
func (o *Outcome) Breaks(name spec.Invariant) bool {
	return slices.ContainsFunc(o.Findings, func(f invariant.Finding) bool { return f.Invariant == name })
}
