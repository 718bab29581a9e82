package spec

import (
	"example.com/simrun/scenarios/internal/spec"
)

// Scenario is a cluster, a story that happens to it, and the ways to run it.
// Running a scenario never changes it.
//
// Its fields:
//
//	Name        string
//	Description string
//	File        string
//	Seed        uint64
//	Runs        int
//	Duration    time.Duration
//	Choices     []int
//	Base        Variant
//	Variants    []Variant
//	Nodes       []Node
//	Objects     []Object
//	Images      []Image
//	Steps       []Step
//	Notes       []string
//	DefaultNodes bool
//	Inputs      []string
//	MainContainers map[Ref]string
type Scenario = spec.Scenario

// Variant is one way to run a scenario.
//
// Its fields and methods:
//
//	Name      string
//	Era       Era
//	Overrides []Override
//	Checks    []Invariant
//	Violates  []Invariant
//	Settings() Settings
type Variant = spec.Variant

// Image says how the containers of one image behave.
//
// Its fields and methods:
//
//	Name      string
//	Overrides []Override
//	Exits     *Timing
//	ExitCode  int
//	Settings(base Settings) Settings
type Image = spec.Image

// Invariant names a property that a run can break. Names that start with
// "user/" belong to users' own checks.
type Invariant = spec.Invariant

// The invariants of simrun/v1.
const (
	NoPrematureKill Invariant = spec.NoPrematureKill
	NoExcessDelete  Invariant = spec.NoExcessDelete
	NoSurplusPods   Invariant = spec.NoSurplusPods
	RolloutBounds   Invariant = spec.RolloutBounds
	NoStall         Invariant = spec.NoStall
	CachesConverge  Invariant = spec.CachesConverge
	NoLeak          Invariant = spec.NoLeak
	Converges       Invariant = spec.Converges
	Expectation     Invariant = spec.Expectation
	NoCrash         Invariant = spec.NoCrash
)

// Invariants lists the checks that a scenario gets by default.
func Invariants() []Invariant { return spec.Invariants() }

// KnownInvariants lists every built-in check: the default ones, and any that
// must be named to be checked.
func KnownInvariants() []Invariant { return spec.KnownInvariants() }

// ParseInvariant reads the name of one of the [KnownInvariants], in any letter case, or
// of a user's own, which starts with "user/".
func ParseInvariant(text string) (Invariant, error) { return spec.ParseInvariant(text) }
