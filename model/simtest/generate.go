// Package simtest puts simrun in a Go test: rapid generators of whole scenarios,
// and checks that explain a failure and leave it behind as a file.
//
//	func TestMyCluster(t *testing.T) {
//		simtest.Check(t, simtest.Scenarios(simtest.Config{
//			Base:   simtest.Load(t, "cluster.yaml"),
//			Checks: []spec.Invariant{spec.NoPrematureKill},
//		}))
//	}
package simtest

import (
	"cmp"
	"strings"

	"pgregory.net/rapid"

	"example.com/simrun/model/explore"
	"example.com/simrun/model/internal/search/generate"
	"example.com/simrun/scenarios/spec"
)

// Config says which scenarios to generate. Its zero value gives small clusters of
// every sort under modern, with a healthy cluster's faults and every check.
type Config struct {
	// Base, unless nil, is the scenario to add faults to. It supplies the era,
	// settings and checks that are not given here.
	Base *spec.Scenario
	// NodesOnly leaves controllers out of generated clusters.
	NodesOnly bool
	// AllKinds adds what only today's releases have: pods with several containers, probes and
	// hooks; StatefulSets, DaemonSets, Jobs and budgets; and taints, evictions and drains.
	AllKinds bool

	Era spec.Era
	// Settings are KEY=VALUE pairs, as for --set.
	Settings []string
	Checks   []spec.Invariant
	// Faults are names, as for --faults.
	Faults []string
}

// draws lets the generator draw from rapid, so that whole scenarios shrink.
type draws struct{ t *rapid.T }

func (d draws) IntN(n int) int { return rapid.IntRange(0, n-1).Draw(d.t, "") }

// Scenarios generates scenarios as `simrun explore` does. Each has one variant and
// one run. It panics if c names an unknown era, setting or fault.
func Scenarios(c Config) *rapid.Generator[*spec.Scenario] {
	variant := c.variant()
	options := generate.Options{Base: c.Base, Faults: generate.Healthy()}
	if len(c.Faults) > 0 {
		options.Faults = nil
		for _, f := range must(explore.ParseFaults(c.Faults)) {
			options.Faults = append(options.Faults, generate.Fault(f))
		}
	}
	switch {
	case c.NodesOnly && c.AllKinds:
		options.Shape = generate.FullPods
	case c.NodesOnly:
		options.Shape = generate.BarePods
	case c.AllKinds:
		options.Shape = generate.AnyToday
	}
	return rapid.Custom(func(t *rapid.T) *spec.Scenario {
		s := generate.Scenario(draws{t}, options)
		s.Base, s.Variants = variant, []spec.Variant{variant}
		return s
	})
}

func (c Config) variant() spec.Variant {
	v := spec.Variant{Name: "default", Era: spec.Modern, Checks: spec.Invariants()}
	if c.Base != nil {
		v.Era, v.Checks, v.Overrides = c.Base.Base.Era, c.Base.Base.Checks, append(v.Overrides, c.Base.Base.Overrides...)
	}
	v.Era = must(spec.ParseEra(string(cmp.Or(c.Era, v.Era, spec.Modern))))
	if c.Checks != nil {
		v.Checks = nil
	}
	for _, invariant := range c.Checks {
		v.Checks = append(v.Checks, must(spec.ParseInvariant(string(invariant))))
	}
	for _, pair := range c.Settings {
		key, value, _ := strings.Cut(pair, "=")
		v.Overrides = append(v.Overrides, must(spec.ParseOverride(key, value)))
	}
	return v
}

func must[T any](value T, err error) T {
	if err != nil {
		panic("simtest: " + err.Error())
	}
	return value
}
