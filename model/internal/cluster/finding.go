package cluster

import (
	"slices"

	"example.com/simrun/model/internal/invariant"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// report takes a finding from a checker.
func (c *cluster) report(f invariant.Finding) {
	always := f.Invariant == spec.Expectation || f.Invariant == spec.NoCrash || !slices.Contains(builtIn, f.Invariant)
	if c.config.WarmingUp && f.Invariant == spec.NoCrash {
		c.early = append(c.early, f)
	}
	if c.config.WarmingUp || (!always && !slices.Contains(c.Checks, f.Invariant)) {
		return
	}
	c.findings = append(c.findings, f)
	note := sim.Finding{Invariant: string(f.Invariant), Message: f.Message, Believed: f.Believed, Truth: f.Truth}
	if c.Trace != nil {
		c.explainer.explain(f, &note)
	}
	sim.EmitAs(c.kernel, f.Actor, sim.Violation, f.Object, note)
}

var builtIn = spec.KnownInvariants()
