package input

import (
	"slices"

	"example.com/simrun/scenarios/spec"
)

// defaultNode is the node of a scenario that declares none.
const defaultNode = "node-1"

// Idle reports whether a scenario gives no component any work: it has only the default
// node, and no object at any time that something looks after.
func Idle(s *spec.Scenario) bool {
	if slices.ContainsFunc(s.Nodes, func(n spec.Node) bool { return n.Name != defaultNode }) {
		return false
	}
	return !slices.ContainsFunc(s.Objects, lookedAfter) && !slices.ContainsFunc(s.Steps, givesWork)
}

func givesWork(step spec.Step) bool {
	switch a := step.Action.(type) {
	case spec.Create:
		return lookedAfter(a.Object)
	case spec.Apply:
		return slices.ContainsFunc(a.Objects, lookedAfter)
	case spec.Set:
		return a.Target.Ref.Kind == spec.KindService
	}
	return false
}

// cronJob has no model. Only a reader for the real engine yields one.
const cronJob spec.Kind = "cronjob.batch"

func lookedAfter(object spec.Object) bool {
	switch o := object.(type) {
	case spec.Service:
		return o.Type == spec.LoadBalancer
	case spec.PodDisruptionBudget:
		return false
	case spec.Other:
		return o.Kind == cronJob
	}
	return true
}
