package controller

import (
	"slices"

	"example.com/simrun/scenarios/spec"
)

// Isolated reports whether a controller needs an informer of its own for a resource:
// whether a step would reach that informer or wait for it, and not the manager's.
func Isolated(s *spec.Scenario, process string, resource spec.Resource) bool {
	alone := func(target spec.Pattern, part string) bool {
		return target != "" && target.Match(process+part) && !target.Match(spec.ControllerManager+part)
	}
	feed := "/" + string(resource)
	return slices.ContainsFunc(s.Steps, func(step spec.Step) bool {
		if t := step.When; t != nil && slices.Contains(informerEvents, t.Event) && (alone(t.Actor, "") || alone(t.Object, feed)) {
			return true
		}
		if f, fails := step.Action.(spec.Fail); fails {
			reads := f.Request == "" || f.Request == spec.RequestList || f.Request == spec.RequestWatch
			return reads && (f.Resource == "" || f.Resource == resource) && alone(f.Process, "")
		}
		target := TargetOf(step.Action)
		return alone(target, "") || alone(target, feed)
	})
}

// informerEvents are those that carry the name of the process which runs an informer.
var informerEvents = []spec.Event{
	spec.InformerListed, spec.InformerRelisted, spec.InformerTombstone, spec.WatchBroken, spec.WatchDropped, spec.APIFailed,
}

// TargetOf is the processes, workers or feeds that a fault is aimed at, or nothing.
func TargetOf(action spec.Action) spec.Pattern {
	switch a := action.(type) {
	case spec.Disruption:
		return a.Target
	case spec.Fail:
		return a.Process
	case spec.Drop:
		return a.Feed
	case spec.Stale:
		return a.Feed
	}
	return ""
}
