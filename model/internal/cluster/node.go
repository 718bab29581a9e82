package cluster

import (
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"example.com/simrun/model/internal/annotate"
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/fault"
	"example.com/simrun/model/internal/node/cri"
	"example.com/simrun/model/internal/node/kubelet"
	"example.com/simrun/model/internal/node/source"
	"example.com/simrun/model/internal/process"
	"example.com/simrun/model/internal/truth"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// node is a machine and its current kubelet.
type node struct {
	process process.Process
	kubelet.Machine
	kubelet Kubelet
}

// addNode builds a machine, and returns it with the Node to store.
func (c *cluster) addNode(declared spec.Node) (*node, *api.Node) {
	n, object := &node{}, c.buildNode(declared)
	p := &n.process
	c.initProcess(p, truth.Kubelet(declared.Name), "loop")
	n.Machine = kubelet.Machine{
		Declared: object, Config: c.config, Process: p.Process, Loop: p.Worker, Client: p.Client,
		Runtime: cri.New(c.kernel, declared.Name, p.Name(), c.image, c.truth), Witness: c.truth,
	}
	for _, kind := range declared.Sources {
		n.Origins = append(n.Origins, source.NewOrigin(c.kernel, kind, p.Feed(string(kind))))
		if kind == spec.SourceAPI {
			n.NodeFeed = c.nodeFeed(p)
			consistent := c.Settings.WatchList == spec.WatchListAll
			n.NodeFeed.Consistent, p.Feed(string(kind)).Consistent = consistent, consistent
			n.ServiceFeed = c.serviceFeed(p, consistent)
		}
	}
	p.PowerOff = n.Runtime.PowerOff
	if c.painter != nil {
		annotate.Lane(c.kernel, kubelet.GateLane(p.Name()), sim.Gate, p.Name())
		p.Stopped = func() { annotate.State(c.kernel, kubelet.GateLane(p.Name()), "", sim.Absent) }
	}
	c.installKubelet(n)
	c.truth.AddNode(declared.Name, n.NodeFeed != nil)
	c.nodes, c.nodeByName[declared.Name] = append(c.nodes, n), n
	return n, object
}

// resize gives the machine the size that a user has given its Node. A nil node is one that
// an operator has made up, and has no machine.
func (n *node) resize(to *api.Node) {
	if n != nil {
		n.Declared = api.Copy(n.Declared)
		n.Declared.Capacity, n.Declared.MaxPods = to.Capacity, to.MaxPods
	}
}

// relabel tells a runtime of a pod's new definition, so that the containers which it leaves
// as they are stay wanted, whether or not their kubelet has heard.
func (c *cluster) relabel(w *truth.Write) {
	old, pod := w.Before.Pod, w.After.Pod
	if old == nil || pod == nil || old.Template == pod.Template {
		return
	}
	if runtime := c.Runtime(pod.Node); runtime != nil {
		runtime.Relabel(pod)
	}
}

// nodeFeed is hidden unless a step names it, which keeps it out of most traces.
func (c *cluster) nodeFeed(p *process.Process) *api.Feed {
	if slices.ContainsFunc(c.nodeFeeds, func(named spec.Pattern) bool { return p.AnswersTo(named, "/"+string(spec.Nodes)) }) {
		return p.Feed(string(spec.Nodes))
	}
	feed := p.Client.Feed("node")
	feed.Hidden = true
	return feed
}

// serviceFeed is a modelled kubelet's. It is nil where its first list could only succeed at once.
func (c *cluster) serviceFeed(p *process.Process, consistent bool) *api.Feed {
	if !c.failsRequests || c.kubernetes != nil || c.Settings.PodLifecycle != spec.LifecycleFull {
		return nil
	}
	feed := p.Client.Feed(string(spec.Services))
	feed.Hidden, feed.Consistent = true, consistent
	return feed
}

func failsRequests(step spec.Step) bool {
	f := fault.Of(step.Action)
	return f != nil && f.Traits().FailsRequests
}

// nodeFeedsIn lists the patterns of steps that may name a kubelet's feed of its Node.
func nodeFeedsIn(steps []spec.Step) (patterns []spec.Pattern) {
	add := func(p spec.Pattern) {
		if strings.Count(string(p), "/") == 2 && spec.Pattern(path.Base(string(p))).Match(string(spec.Nodes)) {
			patterns = append(patterns, p)
		}
	}
	for _, step := range steps {
		if f := fault.Of(step.Action); f != nil {
			add(spec.Pattern(f.Subject()))
		}
		if step.When != nil {
			add(step.When.Actor)
			add(step.When.Object)
		}
	}
	return patterns
}

func (c *cluster) installKubelet(n *node) {
	start := func(settled bool) Kubelet { return kubelet.Start(&n.Machine, settled) }
	if c.kubernetes != nil {
		startReal := c.kubernetes.Kubelet(&n.Machine, &n.process)
		start = func(bool) Kubelet { return startReal() }
	}
	n.process.Start = func(settled bool) {
		if !settled {
			c.truth.KubeletStarted(n.Name())
		}
		n.kubelet = start(settled)
		c.startHeart(n)
	}
}

// excludedFromZones is the label by which the node lifecycle controller leaves a node out of its zone's health.
const excludedFromZones = "node.kubernetes.io/exclude-disruption"

// buildNode keeps the scheduler off a node that would never hear of its pods, and its
// silence from counting against its zone.
func (c *cluster) buildNode(declared spec.Node) *api.Node {
	standalone := !slices.Contains(declared.Sources, spec.SourceAPI)
	declared.Unschedulable = declared.Unschedulable || standalone
	if standalone && c.Settings.NodeLifecycle {
		declared.Labels = labels.Merge(declared.Labels, labels.Set{excludedFromZones: ""})
	}
	object := api.As[*api.Node](c.store.Build(declared))
	// An operator may read them. A real kubelet sets its own, but only as it starts.
	if n := c.nodeByName[declared.Name]; c.front != nil && (c.kubernetes == nil || (n != nil && n.kubelet != nil)) {
		object.StoreKubeletLabels()
	}
	return object
}

// keepingStandIn is changes that leave a standalone kubelet's Node out of its zone's health.
func (c *cluster) keepingStandIn(key *api.Key, changes []spec.Change) []spec.Change {
	if n := c.nodeByName[key.Name]; key.Kind != spec.KindNode || n == nil || n.NodeFeed != nil || !c.Settings.NodeLifecycle {
		return changes
	}
	changes = slices.Clone(changes)
	for i, change := range changes {
		if own, ok := change.(spec.SetLabels); ok {
			changes[i] = spec.SetLabels(labels.Merge(labels.Set(own), labels.Set{excludedFromZones: ""}))
		}
	}
	return changes
}

// nodesNamedBy lists the nodes whose kubelets a pattern might be about.
func (c *cluster) nodesNamedBy(pattern spec.Pattern) []*node {
	first, rest, _ := strings.Cut(string(pattern), "/")
	name, _, _ := strings.Cut(rest, "/")
	if strings.Contains(first, "*") || strings.Contains(name, "*") {
		return c.nodes
	}
	if n := c.nodeByName[name]; n != nil {
		return []*node{n}
	}
	return nil
}

// Runtime implements [fault.Cluster].
func (c *cluster) Runtime(node string) *cri.Runtime {
	if n := c.nodeByName[node]; n != nil {
		return n.Runtime
	}
	return nil
}

// Origin implements [fault.Cluster]. It is nil if there is no such node or source.
func (c *cluster) Origin(node string, kind spec.Source) *source.Origin {
	if n := c.nodeByName[node]; n != nil {
		for _, o := range n.Origins {
			if o.Kind == kind {
				return o
			}
		}
	}
	return nil
}
