// Package registry lists the modelled controllers.
package registry

import (
	"slices"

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
	for i := 0; i < len(s.Kinds); i++ {
		if keeper := Keeper(s.Kinds[i]); keeper != nil {
			s.Kinds = append(s.Kinds, slices.DeleteFunc(slices.Clone(keeper.Makes), s.Has)...)
		}
	}
	for _, d := range All {
		works := slices.ContainsFunc(d.Keeps, s.Has) || (d.Involved != nil && d.Involved(s))
		// A guest may create an object of any kind.
		if works || (s.Guests && len(d.Keeps) > 0) {
			needed = append(needed, d)
		}
	}
	return needed
}
