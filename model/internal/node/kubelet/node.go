package kubelet

import (
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/clientgo"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/scenarios/spec"
)

// nodeSyncPoll is WaitForAPIServerSyncPeriod.
const nodeSyncPoll = time.Second

// nodeCache is the kubelet's informer for its own Node.
type nodeCache struct {
	reflector clientgo.Reflector
	// room is that of the last Node heard of or, before that, the one the kubelet builds.
	room api.Room
	// synced is set by the first list, and arrived by the first Node.
	synced, arrived bool
	// cached is nil while the informer has no Node.
	cached *api.Node
	// newest is the version that room is of.
	newest  api.Version
	kubelet *Kubelet
}

// watchNode starts the node informer. The API source waits for it, so that pods
// are not admitted against a Node that lacks its labels.
func (k *Kubelet) watchNode(settled bool) {
	k.node.kubelet, k.node.room = k, k.Declared.Room()
	if k.NodeFeed == nil {
		return
	}
	k.node.reflector.Init(k.NodeFeed, k.Client.Store().Only(k.Declared.Key), &k.node)
	if settled {
		k.node.replace(k.node.reflector.Settle())
		return
	}
	if k.Config.PodLifecycle == spec.LifecycleBasic || !k.thread.Paused() {
		k.startNodeInformer()
		return
	}
	k.thread.After(timing.Fixed(0), k.startNodeInformer) // which a kubelet that is born paused puts off
}

func (k *Kubelet) startNodeInformer() {
	k.node.reflector.Start()
	k.awaitNode()
}

func (k *Kubelet) awaitNode() {
	if k.node.arrived || (k.node.synced && !k.Config.AwaitOwnNode) {
		k.sources.WatchAPI()
		return
	}
	k.thread.After(timing.Fixed(nodeSyncPoll), k.awaitNode)
}

// Replace implements [clientgo.Sink].
func (c *nodeCache) Replace(items []api.Object) { c.consume(func() { c.replace(items) }) }

// consume is the informer's queue, which a pause of the feed holds up.
func (c *nodeCache) consume(news func()) {
	k := c.kubelet
	if k.Config.PodLifecycle == spec.LifecycleBasic {
		news()
		return
	}
	k.NodeFeed.Consumer.Thread().After(timing.Fixed(0), news)
}

func (c *nodeCache) replace(items []api.Object) {
	c.synced, c.cached = true, nil
	for _, o := range items {
		c.cached = api.As[*api.Node](o)
		c.heard(c.cached)
	}
	c.announce()
}

// Apply implements [clientgo.Sink].
func (c *nodeCache) Apply(change *api.Change) {
	delivered := *change
	c.consume(func() { c.apply(&delivered) })
}

func (c *nodeCache) apply(change *api.Change) {
	c.cached = api.As[*api.Node](change.New)
	c.heard(api.As[*api.Node](change.Object()))
	c.announce()
}

func (c *nodeCache) announce() {
	if c.arrived || c.cached == nil {
		return
	}
	c.arrived = true
	if k := c.kubelet; k.handler != nil && k.Config.EarlyMirrors {
		k.handler.NodeArrived()
	}
}

// heard stands for getCachedNode, which keeps the newest Node that it has had.
func (c *nodeCache) heard(node *api.Node) {
	if node.Version >= c.newest {
		c.newest, c.room = node.Version, node.Room()
	}
}

// CachedNode is the informer's copy of the Node, or nil if it has none.
func (k *Kubelet) CachedNode() *api.Node { return k.node.cached }
