package cluster

import (
	"slices"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/controller"
	"example.com/simrun/scenarios/spec"
)

// planeProcess is the scheduler or a controller.
type planeProcess struct {
	process
	host controller.Host
	// controller is nil while the process is down or has nothing to do.
	controller controller.Controller
}

// needs is which control-plane processes a scenario gives anything to do.
type needs struct{ scheduler, replicaSets, deployments, services bool }

func (c *cluster) needs() (n needs) {
	if c.Extension != nil {
		return needs{true, true, true, true}
	}
	for declared := range declarations(c.scenario) {
		switch o := declared.(type) {
		case spec.Pod:
			n.scheduler = n.scheduler || o.Node == ""
		case spec.ReplicaSet:
			n.scheduler, n.replicaSets = true, true
		case spec.Deployment:
			n.scheduler, n.replicaSets, n.deployments = true, true, true
		case spec.Service:
			n.services = true
		}
	}
	return n
}

func (c *cluster) addControlPlane() {
	needs := c.needs()
	if needs.scheduler {
		c.addController(spec.Scheduler, controller.StartScheduler)
	}
	if needs.replicaSets {
		c.addController(spec.ReplicaSetController, controller.StartReplicaSets)
		c.addGarbageCollector()
	}
	if needs.deployments {
		c.addController(spec.DeploymentController, controller.StartDeployments)
	}
	if needs.services {
		c.addController(spec.ServiceController, func(h *controller.Host, settled bool) controller.Controller {
			return controller.StartServices(h, &c.cloud, settled)
		})
	}
}

func (p *process) asHost() controller.Host {
	return controller.Host{
		Config: p.cluster.config, Process: p.Process, Workers: p.worker, Client: p.client,
		Feed: func(r spec.Resource) *api.Feed { return p.feed(string(r)) },
	}
}

func (c *cluster) addController(name string, start func(*controller.Host, bool) controller.Controller) *planeProcess {
	p := &planeProcess{}
	p.init(c, name, "workers")
	p.managed, p.host = name != spec.Scheduler, p.asHost()
	p.start = func(settled bool) { p.controller = start(&p.host, settled) }
	p.stop = func() { p.controller = nil }
	c.plane = append(c.plane, p)
	return p
}

// addGarbageCollector adds a collector that lies dormant until an owner is first
// deleted or found missing, since until then it could only watch.
func (c *cluster) addGarbageCollector() {
	var collector *controller.GarbageCollector
	needed := false
	p := c.addController(spec.GarbageCollector, func(h *controller.Host, _ bool) controller.Controller {
		if !needed {
			return nil
		}
		collector = controller.StartGarbageCollector(h)
		return collector
	})
	c.store.Observe(func(_ api.Author, change *api.Change) {
		switch {
		case p.controller != nil:
			collector.Discover(change.Key.Kind)
		case !needed && c.leavesGarbage(change):
			if needed = true; !p.down {
				p.start(false)
			}
		}
	})
}

func (c *cluster) leavesGarbage(change *api.Change) bool {
	m := change.Object().Metadata()
	if change.New == nil || m.Deleting() {
		// Only a user's process makes a pod or a Service into an owner.
		return c.Extension != nil || m.Has(api.ForegroundFinalizer) || m.Has(api.OrphanFinalizer) ||
			(m.Key.Kind != spec.KindPod && m.Key.Kind != spec.KindService)
	}
	if c.Extension == nil && change.Old != nil && slices.Equal(change.Old.Metadata().Owners, m.Owners) {
		return false // they were there before, and none has gone since
	}
	for _, o := range m.Owners {
		if owner := c.store.Get(o.Key); owner == nil || owner.Metadata().UID != o.UID {
			return true
		}
	}
	return false
}
