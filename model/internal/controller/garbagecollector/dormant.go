package garbagecollector

import (
	"slices"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/controller"
	"example.com/simrun/scenarios/spec"
)

// install adds a collector that lies dormant until an owner is first deleted or
// found missing, since until then it could only watch.
func install(host *controller.Host) controller.Starter {
	var gc *collector
	needed := false
	host.Store().Observe(func(_ api.Author, change *api.Change) {
		switch {
		case gc != nil && gc.Thread.Alive():
			gc.discover(change.Key.Kind)
		case !needed && leavesGarbage(host, change):
			needed = true
			host.Wake()
		}
	})
	return func(bool) controller.Controller {
		if !needed {
			return nil
		}
		gc = start(host)
		return gc
	}
}

func leavesGarbage(host *controller.Host, change *api.Change) bool {
	m := change.Object().Metadata()
	if change.New == nil || m.Deleting() {
		// Only a user's process makes a pod or a Service into an owner.
		return host.Guests || m.Has(api.ForegroundFinalizer) || m.Has(api.OrphanFinalizer) ||
			(m.Key.Kind != spec.KindPod && m.Key.Kind != spec.KindService)
	}
	if !host.Guests && change.Old != nil && slices.Equal(change.Old.Metadata().Owners, m.Owners) {
		return false // they were there before, and none has gone since
	}
	return slices.ContainsFunc(m.Owners, func(o api.Owner) bool { return host.Store().Owner(o) == nil })
}

// Start runs a collector that is awake from the first.
func Start(host *controller.Host) controller.Controller { return start(host) }
