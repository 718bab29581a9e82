// Package flaw tells from a run's events whether a finding comes of a known flaw of Kubernetes.
// It changes no verdict, and reads no scenario.
package flaw

import (
	"slices"
	"time"

	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// Flaw is a way in which some release breaks an invariant.
type Flaw struct {
	// Scenario shows it, and is in the catalog unless Unlisted is set.
	Scenario string
	Unlisted bool
	// Upstream is its report or else its fix, and FixedIn the first release without it.
	// Workaround is a sentence. Each may be empty.
	Upstream   string
	FixedIn    spec.Era
	Workaround string

	// since is the first release that has it, if the oldest does not.
	since  spec.Era
	breaks []spec.Invariant
	caused func(evidence) bool
}

// Symptom is a finding, as it is told.
type Symptom struct {
	Invariant                spec.Invariant
	At                       time.Duration
	Actor, Object            string
	Message, Believed, Truth string
}

// All lists the flaws. Where two could explain a symptom, the narrower comes first.
func All() []Flaw {
	return slices.Concat(kubeletFlaws, replicaSetFlaws, deploymentFlaws, workloadFlaws, nodeFlaws)
}

// In reports whether a release has the flaw. No era of 2014 to 2016 is a release.
func (f *Flaw) In(era spec.Era) bool {
	release := era.Release()
	return release != "" && release >= f.since && (f.FixedIn == "" || release < f.FixedIn)
}

// Behind returns the flaw of that era which the trace shows to have caused a symptom, or nil.
// It takes time in proportion to the trace.
func Behind(era spec.Era, trace *sim.Trace, s Symptom) *Flaw {
	e := gather(trace, s)
	for _, f := range All() {
		if f.In(era) && slices.Contains(f.breaks, s.Invariant) && f.caused(e) {
			return &f
		}
	}
	return nil
}

var (
	miscounts = []spec.Invariant{spec.NoSurplusPods, spec.NoExcessDelete}
	halts     = []spec.Invariant{spec.NoStall, spec.Converges}
	overruns  = []spec.Invariant{spec.RolloutBounds}
	kills     = []spec.Invariant{spec.NoPrematureKill}
	twins     = []spec.Invariant{spec.AtMostOne}
	reruns    = []spec.Invariant{spec.JobRunsOnce}
	surprises = []spec.Invariant{spec.Expectation}
)
