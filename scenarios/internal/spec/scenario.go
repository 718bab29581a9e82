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
	// DefaultNodes is set if the file declares no node, so that Nodes were made up.
	DefaultNodes bool
	// Inputs lists the files that were read to make it.
	Inputs []string
	// MainContainers has the name that a manifest gave to each workload's main container,
	// which a plain template does not keep.
	MainContainers map[Ref]string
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
func (v Variant) Settings() Settings { return overridden(v.Era.Settings(), v.Overrides) }

// Image says how the containers of one image behave.
type Image struct {
	Name string
	// Overrides are of the podStart, podReady and podStop settings only.
	Overrides []Override
	// Exits is how long a container runs before it exits by itself. If it is nil, that
	// is left to the container's role: one of a Job runs for 10s.
	Exits *Timing
	// ExitCode is that of a container that exits by itself.
	ExitCode int
}

// Settings is base as it holds for containers of this image.
func (i Image) Settings(base Settings) Settings { return overridden(base, i.Overrides) }
