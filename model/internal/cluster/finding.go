package cluster

import (
	"slices"
	"time"

	"example.com/simrun/model/internal/invariant"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// report takes a finding from a checker.
func (c *cluster) report(f invariant.Finding) {
	always := f.Invariant == spec.Expectation || f.Invariant == spec.NoCrash || !slices.Contains(builtIn, f.Invariant)
	switch {
	case c.config.WarmingUp && f.Invariant == spec.NoCrash:
		c.early = append(c.early, f)
	case c.config.WarmingUp:
	case always || slices.Contains(c.Checks, f.Invariant):
		c.findings = append(c.findings, f)
		sim.EmitAs(c.kernel, f.Actor, sim.Violation, f.Object, c.noteOn(f))
	case c.Observed && c.observedOf(f.Invariant) < mostObservations:
		// It is no event, or the digest would depend on whether the run is observed.
		note := c.noteOn(f)
		f.Believed, f.Clues = note.Believed, note.Causes
		c.observations = append(c.observations, f)
	}
}

// mostObservations is how many a run keeps of each invariant.
const mostObservations = 20

func (c *cluster) observedOf(name spec.Invariant) (n int) {
	for i := range c.observations {
		if c.observations[i].Invariant == name {
			n++
		}
	}
	return n
}

// noteOn is what the trace says of a finding. It has causes only if the run is recorded.
func (c *cluster) noteOn(f invariant.Finding) sim.Finding {
	note := sim.Finding{Invariant: string(f.Invariant), Message: f.Message, Believed: f.Believed, Truth: f.Truth}
	if c.Trace != nil {
		c.explainer.explain(f, &note)
	}
	return note
}

// LastHindered implements [invariant.Components].
func (c *cluster) LastHindered(process string) time.Duration {
	last := c.faults.LastHindered(process)
	if isController(process) {
		return max(last, c.faults.LastHindered(spec.ControllerManager))
	}
	return last
}

var builtIn = spec.KnownInvariants()
