package cluster

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/cloud"
	"example.com/simrun/model/internal/fault"
	"example.com/simrun/model/internal/invariant"
	"example.com/simrun/model/internal/process"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/model/internal/truth"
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
	cloud    cloud.Cloud
	pulses   api.Pulses
	truth    *truth.State

	nodes      []*node
	nodeByName map[string]*node
	// nodeFeeds has the patterns by which steps name kubelets' feeds of their Nodes.
	nodeFeeds []spec.Pattern
	// failsRequests is set if some step can make a request to the API server fail.
	failsRequests bool
	plane         []*planeProcess
	images        map[string]*timing.Container
	stock         timing.Container // timings of images that the scenario does not list
	hearts
	additions
	kubernetes Kubernetes // nil if the components are the models

	player
	commands
	faults fault.Injector
	judge  *invariant.Judge
	// observations are of the invariants that were not asked for.
	findings, observations []invariant.Finding
	// early is the crashes of a warm-up, to be reported at 0s.
	early     []invariant.Finding
	painter   *painter // nil unless recording
	explainer explainer
	crowded   []string // warnings about the start
}

func newCluster(s *spec.Scenario, o Options) *cluster {
	kubernetes, _ := o.Extension.(Kubernetes)
	if kubernetes != nil && o.Pods != nil {
		o.Chooser = o.Pods.Recording(o.Chooser)
	}
	c := &cluster{Options: o, scenario: s, config: timing.New(o.Settings), budget: o.Budget, kernel: sim.New(o.Chooser, o.Trace)}
	if c.budget == 0 {
		c.budget = defaultBudget(s)
	}
	c.nodeFeeds = nodeFeedsIn(s.Steps)
	c.director = c.kernel.Process("scenario").Thread()
	c.server = api.NewServer(c.kernel, c.config)
	c.server.PausesHoldFeeds = o.PausesHoldFeeds
	c.store, c.cloud.Kernel, c.clock, c.nodeByName = c.server.Store, c.kernel, c.kernel, map[string]*node{}
	c.truth = truth.New(c.kernel, c.store, &c.cloud)
	full := o.Settings.PodLifecycle == spec.LifecycleFull
	c.truth.InPlace = full
	c.judge = invariant.NewJudge(invariant.Case{
		State: c.truth, Components: c, StallLimit: o.Settings.StallLimit.Max, Config: c.config, Document: c.document, Asked: o.Checks, Observed: o.Observed,
	}, c.report)
	c.faults = fault.Injector{Cluster: c, Truth: c.truth, Server: c.server, Director: c.director, Duration: s.Duration, Probes: full}
	c.stock = timing.ContainerOf(o.Settings)
	for _, image := range s.Images {
		if c.images == nil {
			c.images = map[string]*timing.Container{}
		}
		c.images[image.Name] = new(timing.ImageOf(image, o.Settings))
	}
	if o.Trace != nil {
		c.painter = newPainter(c)
		c.explainer.cluster = c
	}
	c.kubernetes, c.failsRequests = kubernetes, slices.ContainsFunc(s.Steps, failsRequests)
	if c.kubernetes == nil && full {
		c.truth.OnWrite(c.relabel)
	}
	if c.kubernetes == nil {
		c.addControllers(c.neededModels())
	}
	c.followNodes()
	if o.Extension != nil {
		o.Extension.Attach(&Stage{Kernel: c.kernel, Store: c.store, Truth: c.truth, Judge: c.judge, cluster: c})
	}
	if c.kubernetes != nil {
		c.addControllers(c.kubernetes.Controllers())
	}
	return c
}

func (c *cluster) image(name string) *timing.Container {
	timings := cmp.Or(c.images[name], &c.stock)
	if c.config.WarmingUp { // The time until an exit counts from 0s.
		return &timing.Container{Exits: timings.Exits, ExitCode: timings.ExitCode}
	}
	return timings
}

func (c *cluster) initProcess(p *process.Process, name, workerName string) {
	p.Init(c.kernel, c.server, name, workerName, c.faults.FeedAdded)
}

// start brings about a cluster that is settled at 0s.
func (c *cluster) start(ctx context.Context) error {
	if c.kubernetes != nil {
		return c.warmUp(ctx)
	}
	c.populate()
	for p := range c.Candidates("*") {
		p.Start(true)
	}
	return nil
}

// Candidates implements [fault.Cluster].
func (c *cluster) Candidates(pattern spec.Pattern) iter.Seq[*process.Process] {
	return func(yield func(*process.Process) bool) {
		for _, n := range c.nodesNamedBy(pattern) {
			if !yield(&n.process) {
				return
			}
		}
		for _, p := range c.plane {
			if !yield(&p.Process) {
				return
			}
		}
		for _, g := range c.guests {
			if !yield(&g.Process) {
				return
			}
		}
	}
}

// idle reports whether every component has taken in, and acted on, everything.
func (c *cluster) idle() bool {
	return c.controllersIdle() && c.heartsSteady() &&
		!slices.ContainsFunc(c.guests, func(g *guestProcess) bool { return !g.guest.Idle() }) &&
		!slices.ContainsFunc(c.nodes, func(n *node) bool { return !n.kubelet.Idle() || n.Runtime.Busy() || !n.Client.Idle() })
}
