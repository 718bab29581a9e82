package fault

import (
	"strings"
	"time"

	"example.com/simrun/scenarios/spec"
)

// Draw is one way in which the generator makes up a fault.
type Draw struct {
	// Name is that of --faults.
	Name string
	// Verb is that of the fault. It names all of the fault's draws together, and is empty for a
	// draw that only its own name asks for.
	Verb spec.Verb
	// Default is set for those that a healthy cluster can meet, and that "default" means.
	Default bool
	// One scenario in Odds uses it.
	Odds int
	// Make returns the action of a step, or nil if there is nothing to aim at.
	Make func(Aim) spec.Action
}

// The odds of a draw. A fault that holds something up leaves a window for other
// things to fall into, and so is drawn more often.
const (
	often  = 2
	seldom = 6
)

// Draws lists the draws of every fault.
func Draws() (draws []Draw) {
	for _, k := range kinds {
		for _, d := range k.draws {
			d.Verb = k.verb
			draws = append(draws, d)
		}
	}
	return draws
}

// Aim is where the generator wants a fault.
type Aim struct {
	Dice
	// Worker and Feed are parts of Process.
	Process, Worker, Feed spec.Pattern
	Kubelet               bool
	// Span is a length for a fault, and Blip a short one for a restart.
	Span, Blip time.Duration
}

// The spans that take a node past the control plane's grace, and past its pods' tolerance of that.
const (
	pastGrace     = 70 * time.Second
	pastTolerance = 7 * time.Minute
)

// atNode is a fault on the machine of the kubelet that is aimed at, or nil if none is.
func (a Aim) atNode(verb spec.Verb) spec.Action {
	if !a.Kubelet {
		return nil
	}
	_, node, _ := strings.Cut(string(a.Process), "/")
	return spec.Disruption{Kind: verb, Target: spec.Pattern(spec.Ref{Kind: spec.KindNode, Name: node}.String()), For: pick(a, a.Span, a.Span, pastGrace, pastTolerance)}
}

// Dice is the generator, as a draw sees it.
type Dice interface {
	// IntN returns one of 0 to n-1. Zero should be the plainest choice.
	IntN(n int) int
	// Length and ShortLength draw lengths of time.
	Length() time.Duration
	ShortLength() time.Duration
	// Pod draws a pod that exists, or a static one. It reports whether there is any.
	Pod(static bool) (spec.Selection, bool)
	// Add puts a step ahead of the one that is being made.
	Add(spec.Action)
}

func pick[T any](d Dice, options ...T) T { return options[d.IntN(len(options))] }
