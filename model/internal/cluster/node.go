package cluster

import (
	"slices"

	"example.com/simrun/model/internal/annotate"
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/node/cri"
	"example.com/simrun/model/internal/node/kubelet"
	"example.com/simrun/model/internal/node/source"
	"example.com/simrun/model/internal/slab"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// node is a machine and its current kubelet.
type node struct {
	process process
	kubelet.Machine
	kubelet *kubelet.Kubelet

	// For building the start: room for the node's pods, and those that are to run.
	pods    slab.Of[api.Pod]
	running []cri.Running
}

// addNode builds a machine, and returns it with the Node to store.
func (c *cluster) addNode(declared spec.Node) (*node, *api.Node) {
	n := &node{}
	p := &n.process
	p.init(c, "kubelet/"+declared.Name, "loop")
	p.start = n.start
	object := c.buildNode(declared)
	var observer cri.Observer = c.judge
	if c.painter != nil {
		observer = c.painter
		p.stop = func() { annotate.State(c.kernel, kubelet.GateLane(p.Name()), "", sim.Absent) }
	}
	n.Machine = kubelet.Machine{
		Declared: object, Config: c.config, Process: p.Process, Loop: p.worker, Client: p.client,
		Runtime: cri.New(c.kernel, declared.Name, p.Name(), c.image, observer), Rejected: c.judge.Rejected,
	}
	for _, kind := range declared.Sources {
		n.Origins = append(n.Origins, source.NewOrigin(c.kernel, kind, p.feed(string(kind))))
		if kind == spec.SourceAPI {
			n.NodeFeed = p.client.Feed("node")
			n.NodeFeed.Hidden = true
		}
	}
	if c.painter != nil {
		annotate.Lane(c.kernel, kubelet.GateLane(p.Name()), sim.Gate, p.Name())
	}
	c.nodes = append(c.nodes, n)
	c.nodeByName.Add(declared.Name, n)
	return n, object
}

// buildNode keeps the scheduler off a node that would never hear of its pods.
func (c *cluster) buildNode(declared spec.Node) *api.Node {
	declared.Unschedulable = declared.Unschedulable || !slices.Contains(declared.Sources, spec.SourceAPI)
	return api.As[*api.Node](c.store.Build(declared))
}

func (n *node) start(settled bool) {
	if !settled {
		n.process.cluster.judge.KubeletStarted(n.Name())
	}
	n.kubelet = kubelet.Start(&n.Machine, settled)
}

// origin is the node's source of that kind, or nil.
func (n *node) origin(kind spec.Source) *source.Origin {
	for _, o := range n.Origins {
		if o.Kind == kind {
			return o
		}
	}
	return nil
}
