package cluster

import (
	"slices"
	"strings"

	"example.com/simrun/model/internal/clientgo"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/controller"
	"example.com/simrun/model/internal/controller/registry"
	"example.com/simrun/model/internal/process"
	"example.com/simrun/model/internal/truth"
	"example.com/simrun/scenarios/spec"
)

// planeProcess is the scheduler or a controller.
type planeProcess struct {
	process.Process
	definition *controller.Definition
	host       controller.Host
	// controller is nil while the process is down or dormant.
	controller controller.Controller
}

// neededModels lists the controllers to which the scenario gives anything to do.
func (c *cluster) neededModels() []*controller.Definition {
	return registry.Needed(controller.Survey{Scenario: c.scenario, Settings: &c.Settings, Kinds: kindsToKeep(c.scenario), Guests: c.Extension != nil})
}

// addControllers adds the processes of the control plane. The real engine's bring a
// manager of their own.
func (c *cluster) addControllers(definitions []*controller.Definition) {
	managed := slices.ContainsFunc(definitions, func(d *controller.Definition) bool { return isController(d.Name) })
	if !managed || c.kubernetes != nil || !c.Settings.SharedInformers {
		for _, d := range definitions {
			c.addController(d)
		}
		return
	}
	manager := &controller.Manager{}
	owner := c.addController(manager.Definition())
	for _, d := range definitions {
		p := c.addController(d)
		if !p.Managed {
			continue
		}
		p.ShareMemory(owner.Process.Process)
		p.host.Shared = func(kind spec.Kind) *clientgo.Informer {
			if controller.Isolated(c.scenario, d.Name, api.ResourceOf(kind)) {
				return nil
			}
			return manager.Informer(kind)
		}
	}
}

// kindsToKeep lists the kinds that a scenario declares. A pod that has its node
// needs nothing of the control plane.
func kindsToKeep(s *spec.Scenario) (kinds []spec.Kind) {
	for declared := range declarations(s) {
		if kind := declared.Ref().Kind; !isBoundPod(declared) && !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

func isBoundPod(declared spec.Object) bool {
	pod, ok := declared.(spec.Pod)
	return ok && pod.Node != ""
}

func (c *cluster) hostOf(p *process.Process) controller.Host {
	return controller.Host{
		Config: c.config, Process: p.Process, Workers: p.Worker, Client: p.Client, Cloud: &c.cloud, Guests: c.Extension != nil,
		Adopt: p.Adopt, Pulses: &c.pulses,
		Feed: func(r spec.Resource) *api.Feed { return p.Feed(string(r)) },
		Wake: func() {
			if !p.Down() {
				p.Start(false)
			}
		},
	}
}

func (c *cluster) addController(d *controller.Definition) *planeProcess {
	p := &planeProcess{definition: d}
	c.initProcess(&p.Process, d.Name, "workers")
	p.Managed, p.host = isController(d.Name), c.hostOf(&p.Process)
	inManager := p.Managed || d.Name == spec.ControllerManager
	consistent := c.Settings.WatchList == spec.WatchListAll || (c.Settings.WatchList == spec.WatchListManager && inManager)
	p.host.Feed = func(r spec.Resource) *api.Feed {
		feed := p.Feed(string(r))
		feed.Consistent = consistent
		return feed
	}
	if c.Score != nil {
		p.host.Score = func(pod *api.Pod, fits func(node string) bool) string { return c.Score(c.truth, pod, fits) }
	}
	start := d.Install(&p.host)
	p.Start = func(settled bool) {
		if !settled && p.Client.Idle() {
			c.truth.FreshStart(d.Name)
		}
		p.controller = start(settled)
	}
	p.Stopped = func() { p.controller = nil }
	c.plane = append(c.plane, p)
	return p
}

// isController reports whether a process is part of the controller manager.
func isController(name string) bool {
	return strings.HasSuffix(name, "-controller") || strings.HasSuffix(name, spec.GarbageCollector)
}

func (c *cluster) controllersIdle() bool {
	return !slices.ContainsFunc(c.plane, func(p *planeProcess) bool { return p.Down() || (p.controller != nil && !p.controller.Idle()) })
}

// Caches implements [invariant.Components].
func (c *cluster) Caches() (caches []api.Cache) {
	for _, p := range c.plane {
		if p.controller != nil {
			caches = append(caches, p.controller.Caches()...)
		}
	}
	return caches
}

// Calm implements [invariant.Components]. The manager runs
// the informers that its controllers share.
func (c *cluster) Calm(keeper string) bool {
	return !c.faults.Hinders(keeper) && !slices.ContainsFunc(c.plane, func(p *planeProcess) bool {
		relied := p.Name() == keeper || (p.Name() == spec.ControllerManager && isController(keeper))
		return relied && (p.Down() || (p.controller != nil && !p.controller.Current()))
	})
}

// KubeletIdle implements [invariant.Components].
func (c *cluster) KubeletIdle(node string) bool {
	n := c.nodeByName[node]
	return n != nil && !n.process.Down() && n.kubelet.Idle()
}

// Retrying implements [invariant.Components].
func (c *cluster) Retrying(key *api.Key) bool {
	return slices.ContainsFunc(c.plane, func(p *planeProcess) bool {
		return p.Name() == truth.Keeper(key.Kind) && p.controller != nil && p.controller.Retrying(key)
	})
}
