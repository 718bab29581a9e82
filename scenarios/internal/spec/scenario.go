package spec

import "time"

// Scenario is a cluster, a story that happens to it, and the ways to run it.
// Running a scenario never changes it.
type Scenario struct {
	Name, Description string
	// File is the path that the scenario was read from, if any.
	File string

	// Each variant runs with seeds Seed to Seed+Runs-1.
	Seed uint64
	Runs int
	// Duration is the simulated time in which steps happen.
	Duration time.Duration
	// Choices, if not empty, fixes the one ordering that runs, in place of seeds.
	// A finding of a systematic search carries it.
	Choices []int

	// Base holds the file's top-level era, settings, checks and violates, under
	// the name "default".
	Base Variant
	// Variants are complete: each has Base folded in. If the file lists none,
	// Base is the only one.
	Variants []Variant

	Nodes   []Node
	Objects []Object
	Images  []Image
	Steps   []Step

	// Notes say briefly what was modelled, skipped and assumed in manifests.
	Notes []string
}

// Variant is one way to run a scenario.
type Variant struct {
	Name string
	Era  Era
	// Overrides apply on top of the era, in order.
	Overrides []Override
	// Checks are the invariants to check. Expect is checked whether or not it is
	// listed.
	Checks []Invariant
	// Violates are the invariants that the variant is meant to break.
	Violates []Invariant
}

// Settings is the era's behaviour with the overrides applied.
func (v Variant) Settings() Settings {
	s := v.Era.Settings()
	for _, o := range v.Overrides {
		o.apply(&s)
	}
	return s
}

// Image overrides the podStart, podReady and podStop settings for one image.
type Image struct {
	Name string
	// Overrides are of those three settings only.
	Overrides []Override
}

// Settings is base as it holds for containers of this image.
func (i Image) Settings(base Settings) Settings {
	for _, o := range i.Overrides {
		o.apply(&base)
	}
	return base
}
