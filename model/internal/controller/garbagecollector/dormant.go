package garbagecollector

import (
	"slices"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/controller"
	"example.com/simrun/scenarios/spec"
)

// install adds a collector that keeps no graph until an owner is first deleted or
// found missing, since until then the graph could call for nothing. Where informers
// are not shared it does not even watch until then.
func install(host *controller.Host) controller.Starter {
	var gc *collector
	needed := false
	host.Store().Observe(func(_ api.Author, change *api.Change) {
		running := gc != nil && gc.Thread.Alive()
		if running {
			gc.discover(true)
			gc.Listen(false)
		}
		if needed || !leavesGarbage(host, change) {
			return
		}
		needed = true
		if running {
			gc.buildGraph()
		} else {
			host.Wake()
		}
	})
	return func(settled bool) controller.Controller {
		if !needed && !host.Config.SharedInformers {
			return nil
		}
		gc = start(host, settled)
		if needed {
			gc.buildGraph()
		}
		return gc
	}
}

// mayOwn reports whether the models could have given an object dependents.
func mayOwn(object api.Object) bool {
	if service := api.As[*api.Service](object); service != nil {
		return len(service.Selector) > 0
	}
	kind := object.Metadata().Key.Kind
	return kind != spec.KindPod && kind != api.KindLease
}

func leavesGarbage(host *controller.Host, change *api.Change) bool {
	m := change.Object().Metadata()
	if change.New == nil || m.Deleting() {
		return host.Guests || m.Has(api.ForegroundFinalizer) || m.Has(api.OrphanFinalizer) || mayOwn(change.Object())
	}
	if !host.Guests && change.Old != nil && slices.Equal(change.Old.Metadata().Owners, m.Owners) {
		return false // they were there before, and none has gone since
	}
	return slices.ContainsFunc(m.Owners, func(o api.Owner) bool { return host.Store().Owner(o) == nil })
}

// Start runs a collector that is awake from the first.
func Start(host *controller.Host) controller.Controller {
	gc := start(host, false)
	gc.buildGraph()
	return gc
}
