package cluster

import (
	"slices"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/controller/nodelifecycle"
	"example.com/simrun/model/internal/node/heartbeat"
	"example.com/simrun/model/internal/node/kubelet"
	"example.com/simrun/scenarios/spec"
)

// hearts has the heartbeats of the modelled kubelets. A node gets one when it is first
// disturbed, and only if the node lifecycle controller is part of the run.
type hearts struct {
	beats map[*node]*heartbeat.Heart
	made  []*heartbeat.Heart
}

// disturbHearts has the heartbeats that a fault can reach played. It comes before the fault.
func (c *cluster) disturbHearts(action spec.Action) {
	if c.pulses.Watcher == nil {
		return
	}
	reach, now := nodelifecycle.ReachOf(action), c.kernel.Elapsed()
	until := now + min(reach.For, c.scenario.Duration-now)
	switch {
	case reach.Everyone:
		for _, n := range c.nodes {
			c.disturbHeart(n, until)
		}
	case reach.Kubelets != "":
		for _, n := range c.nodesNamedBy(reach.Kubelets) {
			if n.process.AnswersTo(reach.Kubelets, "") {
				c.disturbHeart(n, until)
				if h := c.beats[n]; h != nil && action.Verb() == spec.VerbPause {
					h.Freeze(until - now)
				}
			}
		}
	}
}

func (c *cluster) disturbHeart(n *node, until time.Duration) {
	if n.NodeFeed == nil {
		return
	}
	if c.beats == nil {
		c.beats = map[*node]*heartbeat.Heart{}
		c.store.Hush(api.KindLease)
	}
	h := c.beats[n]
	if h == nil {
		h = &heartbeat.Heart{Kubelet: beating{n}, Process: n.process.Part("heartbeat"), Client: n.Client, Pulses: &c.pulses}
		c.beats[n], c.made = h, append(c.made, h)
	}
	h.Disturb(until)
}

// startHeart is for a kubelet that has just started.
func (c *cluster) startHeart(n *node) {
	if h := c.beats[n]; h != nil {
		h.Start(c.config.RuntimeCalls(heartbeat.BootCalls))
	}
}

// followNodes has the heartbeats answer what others do to Nodes, if they are part of the run.
func (c *cluster) followNodes() {
	if slices.ContainsFunc(c.plane, func(p *planeProcess) bool { return p.definition == nodelifecycle.Definition }) {
		c.store.AddAdmission(unreportedNodes{c})
		c.store.Observe(c.defendStatus)
	}
}

// unreportedNodes takes the status from a Node that a step makes for a kubelet which is
// already there. A new machine's kubelet reports at once.
type unreportedNodes struct{ *cluster }

// Admit implements [api.Admission].
func (c unreportedNodes) Admit(by api.Author, old, object api.Object) error {
	made := api.As[*api.Node](object)
	if made == nil || old != nil || by.Name != user.Name {
		return nil
	}
	if n := c.nodeByName[made.Key.Name]; n != nil && n.kubelet != nil && n.NodeFeed != nil {
		made.Status = api.NodeStatus{Unreported: true}
	}
	return nil
}

// defendStatus has a kubelet answer a Node of its own that has gone, or does not say that it is ready.
func (c *cluster) defendStatus(_ api.Author, change *api.Change) {
	object := api.As[*api.Node](change.New)
	if change.Key.Kind != spec.KindNode || (object != nil && object.ReportedReady()) || c.pulses.Watcher == nil {
		return
	}
	if n := c.nodeByName[change.Key.Name]; n != nil {
		c.disturbHeart(n, 0)
	}
}

func (h *hearts) heartsSteady() bool {
	return !slices.ContainsFunc(h.made, func(heart *heartbeat.Heart) bool { return !heart.Steady() })
}

// beating is a node as a [heartbeat.Kubelet].
type beating struct{ *node }

func (b beating) DeclaredNode() *api.Node { return b.Declared }
func (b beating) CachedNode() *api.Node   { return b.kubelet.(*kubelet.Kubelet).CachedNode() }
