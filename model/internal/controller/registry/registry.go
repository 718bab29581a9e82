// Package registry lists the modelled controllers.
package registry

import (
	"slices"

	"example.com/simrun/model/internal/controller/disruption"
	"example.com/simrun/model/internal/controller/endpointslice"

	"example.com/simrun/model/internal/controller/daemonset"
	"example.com/simrun/model/internal/controller/job"
	"example.com/simrun/model/internal/controller/statefulset"

	"example.com/simrun/model/internal/controller/nodelifecycle"
	"example.com/simrun/model/internal/controller/podgc"
	"example.com/simrun/model/internal/controller/tainteviction"

	"example.com/simrun/model/internal/controller"
	"example.com/simrun/model/internal/controller/deployment"
	"example.com/simrun/model/internal/controller/garbagecollector"
	"example.com/simrun/model/internal/controller/replicaset"
	"example.com/simrun/model/internal/controller/scheduler"
	"example.com/simrun/model/internal/controller/service"
	"example.com/simrun/scenarios/spec"
)

// All is every controller, and the scheduler. They start in this order, so a new
// one goes last if saved seeds are to keep their meaning.
var All = []*controller.Definition{
	scheduler.Definition,
	replicaset.Definition,
	garbagecollector.Definition,
	deployment.Definition,
	service.Definition,
	nodelifecycle.Definition,
	tainteviction.Definition,
	podgc.Definition,
	statefulset.Definition,
	daemonset.Definition,
	job.Definition,
	disruption.Definition,
	endpointslice.Definition,
}

// Keeper returns the controller that answers for a kind, or nil.
func Keeper(kind spec.Kind) *controller.Definition {
	for _, d := range All {
		if slices.Contains(d.Keeps, kind) {
			return d
		}
	}
	return nil
}

// Needed lists the controllers to which a run gives work. The survey's kinds are those
// that the scenario declares.
func Needed(s controller.Survey) (needed []*controller.Definition) {
	s.Kinds = slices.Clip(s.Kinds)
	for more := true; more; {
		more = false
		for _, d := range All {
			if slices.Contains(needed, d) || !hasWork(d, s) {
				continue
			}
			needed, more = append(needed, d), true
			s.Kinds, s.Owners = append(s.Kinds, d.Makes...), s.Owners || len(d.Makes) > 0
		}
	}
	slices.SortFunc(needed, func(a, b *controller.Definition) int { return slices.Index(All, a) - slices.Index(All, b) })
	return needed
}

func hasWork(d *controller.Definition, s controller.Survey) bool {
	// A guest may create an object of any kind.
	return slices.ContainsFunc(d.Keeps, s.Has) || (s.Guests && len(d.Keeps) > 0) || (d.Involved != nil && d.Involved(s))
}
