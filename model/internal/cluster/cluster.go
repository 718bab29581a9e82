package cluster

import (
	"slices"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/check"
	"example.com/simrun/model/internal/controller"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// cluster is the state of one run.
type cluster struct {
	Options
	scenario *spec.Scenario
	config   *timing.Config
	budget   int64
	kernel   *sim.Kernel
	// director is the thread on which steps happen.
	director sim.Thread
	server   *api.Server
	store    *api.Store
	cloud    controller.Cloud

	nodes      []*node
	nodeByName api.ByNode[*node]
	plane      []*planeProcess
	guests     []*guestProcess
	images     map[string]*timing.Container
	stock      timing.Container // timings of images that the scenario does not list

	player
	faults    faults
	judge     *check.Judge
	findings  []check.Finding
	painter   *painter // nil unless recording
	explainer explainer
	crowded   []string // warnings about the start
}

func newCluster(s *spec.Scenario, o Options) *cluster {
	c := &cluster{Options: o, scenario: s, config: timing.New(o.Settings), budget: o.Budget, kernel: sim.New(o.Chooser, o.Trace)}
	if c.budget == 0 {
		c.budget = defaultBudget(s)
	}
	c.director = c.kernel.Process("scenario").Thread()
	c.server = api.NewServer(c.kernel, c.config)
	c.store, c.cloud.Kernel = c.server.Store, c.kernel
	c.judge = check.NewJudge(c.kernel, c.store, c, o.Settings.StallLimit.Max, c.report)
	c.stock = timing.ContainerOf(o.Settings)
	for _, image := range s.Images {
		if c.images == nil {
			c.images = map[string]*timing.Container{}
		}
		c.images[image.Name] = new(timing.ContainerOf(image.Settings(o.Settings)))
	}
	if o.Trace != nil {
		c.painter = newPainter(c)
		c.explainer.cluster = c
	}
	c.addControlPlane()
	c.addGuests()
	return c
}

func (c *cluster) image(name string) *timing.Container {
	if timings := c.images[name]; timings != nil {
		return timings
	}
	return &c.stock
}

// startProcesses starts everything as it would stand in a settled cluster.
func (c *cluster) startProcesses() {
	for _, n := range c.nodes {
		n.start(true)
	}
	for _, p := range c.plane {
		p.start(true)
	}
	for _, g := range c.guests {
		g.start(false)
	}
}

// idle reports whether every component has taken in, and acted on, everything.
func (c *cluster) idle() bool {
	return c.controllersIdle() &&
		!slices.ContainsFunc(c.guests, func(g *guestProcess) bool { return !g.guest.Idle() }) &&
		!slices.ContainsFunc(c.nodes, func(n *node) bool { return !n.kubelet.Idle() || n.Runtime.Busy() || !n.Client.Idle() })
}

func (c *cluster) controllersIdle() bool {
	return !slices.ContainsFunc(c.plane, func(p *planeProcess) bool { return p.down || (p.controller != nil && !p.controller.Idle()) })
}

// Serves implements [check.World].
func (c *cluster) Serves(node string) bool {
	n := c.nodeByName.Get(node)
	return n != nil && n.NodeFeed != nil
}

// Balancers implements [check.World].
func (c *cluster) Balancers() []api.Balancer { return c.cloud.Balancers }

// Caches implements [check.World].
func (c *cluster) Caches() (caches []check.Cache) {
	for _, p := range c.plane {
		if p.controller != nil {
			for _, inf := range p.controller.Informers() {
				caches = append(caches, inf)
			}
		}
	}
	return caches
}

// Calm implements [check.World].
func (c *cluster) Calm() bool {
	return len(c.faults.holds) == 0 &&
		!slices.ContainsFunc(c.plane, func(p *planeProcess) bool { return p.controller != nil && !p.controller.Current() })
}

// Retrying implements [check.World].
func (c *cluster) Retrying(key *api.Key) bool {
	return slices.ContainsFunc(c.plane, func(p *planeProcess) bool { return p.controller != nil && p.controller.Retrying(key) })
}
