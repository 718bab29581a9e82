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

// Needed lists the controllers to which objects of these kinds give work. One that
// keeps no kind tends what others make.
func Needed(kinds []spec.Kind) (needed []*controller.Definition) {
	kinds, made := slices.Clip(kinds), false
	for i := 0; i < len(kinds); i++ {
		if keeper := Keeper(kinds[i]); keeper != nil && len(keeper.Makes) > 0 {
			kinds, made = append(kinds, keeper.Makes...), true
		}
	}
	for _, d := range All {
		keeps := slices.ContainsFunc(d.Keeps, func(kind spec.Kind) bool { return slices.Contains(kinds, kind) })
		if keeps || (made && len(d.Keeps) == 0) {
			needed = append(needed, d)
		}
	}
	return needed
}
