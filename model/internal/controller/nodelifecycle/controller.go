// Package nodelifecycle models the node lifecycle controller. It marks a node whose
// heartbeats have stopped, and its pods, and taints it at its zone's rate.
package nodelifecycle

import (
	"errors"
	"math"
	"slices"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/clientgo"
	"example.com/simrun/model/internal/controller"
	"example.com/simrun/scenarios/spec"
)

// Upstream's defaults.
const (
	monitorPeriod  = 5 * time.Second
	startupGrace   = time.Minute
	monitorWorkers = 8
	queueWorkers   = 8 + 4 // for nodes and for pods
)

// Definition describes the controller.
var Definition = &controller.Definition{
	Name:     spec.NodeLifecycleController,
	Involved: MayAil,
	Install: func(host *controller.Host) controller.Starter {
		host.Store().AddAdmission(taintNewNodes{})
		return func(settled bool) controller.Controller { return start(host, settled) }
	},
}

type lifecycle struct {
	controller.Loop
	nodes, pods, leases *clientgo.Informer
	podsByNode          controller.NodeIndex
	// running is set once the caches have filled.
	running bool

	monitor
	zones
}

func start(host *controller.Host, settled bool) *lifecycle {
	c := &lifecycle{}
	c.Init(host, queueWorkers, 0, func(w *controller.Worker) controller.Syncer { return &syncer{c, w} })
	c.grace = c.Thread.Draw(host.Config.NodeGrace)
	c.passes.Init(host, monitorPeriod, c.beginPass)
	c.examiners.Init(host, monitorWorkers)
	c.tainters.Init(host, math.MaxInt)
	c.nodes = c.Watch(spec.KindNode, c.nodeChanged)
	c.pods = c.Watch(spec.KindPod, c.podChanged)
	c.leases = c.Watch(api.KindLease, func(*clientgo.Notification) {})
	c.Watch(spec.KindDaemonSet, func(*clientgo.Notification) {}) // Upstream only waits for it.
	c.Busy = func() bool { return c.passes.Busy() || !c.tainters.Idle() }
	c.Started = func() { c.begin(settled) }
	host.Pulses.Watcher = c
	c.Run(settled, spec.CacheSyncWait)
	return c
}

// begin stands for the part of Run that follows the wait for the caches.
func (c *lifecycle) begin(settled bool) {
	c.running = true
	c.reprieved = c.Thread.Kernel().Elapsed()
	if settled {
		c.reprieved = api.LongAgo
	}
	// The pods of the first list race with the first pass, and only those of an unready node can matter.
	for _, key := range c.suspects {
		if node := api.As[*api.Node](c.nodes.Get(key)); node != nil && !node.Ready() {
			for _, pod := range c.podsByNode.On(c.pods, key.Name) {
				c.Queue.Add(pod.Key)
			}
		}
	}
	c.passes.Start(settled)
}

// Caches leaves out the leases, which are always about to change.
func (c *lifecycle) Caches() []api.Cache {
	return slices.DeleteFunc(c.Loop.Caches(), func(cache api.Cache) bool { return cache.Topic().Kind == api.KindLease })
}

func (c *lifecycle) nodeChanged(n *clientgo.Notification) {
	was, node := api.As[*api.Node](n.Cached), api.As[*api.Node](n.New)
	c.count(was, -1)
	c.count(node, +1)
	if node == nil {
		return // Upstream keeps a deleted node's health.
	}
	// Any other node is one that a pass would find healthy, and leave alone.
	if !node.Ready() || hasNoExecute(node) || !c.Pulses.Steady(n.Key) {
		c.suspect(n.Key)
	}
	if !n.Settled && !noScheduleChange(node).empty() {
		c.Queue.Add(n.Key)
	}
}

// podChanged stands for podUpdated.
func (c *lifecycle) podChanged(n *clientgo.Notification) {
	c.podsByNode.Update(n)
	was, pod := api.As[*api.Pod](n.Old), api.As[*api.Pod](n.New)
	if c.running && pod != nil && pod.Status.Ready() && (was == nil || was.Node != pod.Node) {
		c.Queue.Add(n.Key)
	}
}

// syncer works on the queue's nodes and pods.
type syncer struct {
	*lifecycle
	worker *controller.Worker
}

func (s *syncer) Read(*api.Key) controller.Next { return controller.AtOnce }

func (s *syncer) Act(key *api.Key) error {
	if key.Kind == spec.KindPod {
		return s.processPod(key)
	}
	// This stands for doNoScheduleTaintingPass, whose failure is not retried.
	if node := api.As[*api.Node](s.nodes.Get(key)); node != nil {
		_ = swapTaints(s.worker, node, noScheduleChange(node))
	}
	return nil
}

// processPod knows nothing of a node that no pass has examined yet.
func (s *syncer) processPod(key *api.Key) error {
	pod := api.As[*api.Pod](s.pods.Get(key))
	if pod == nil || pod.Node == "" {
		return nil
	}
	node := s.NodeKey(pod.Node)
	h := s.health.Get(node)
	if h == nil || h.status.Ready == api.NodeReady || s.nodes.Get(node) == nil {
		return nil
	}
	return markUnready(s.worker, []*api.Pod{pod})
}

// markUnready stands for MarkPodsNotReady.
func markUnready(w *controller.Worker, pods []*api.Pod) (failure error) {
	cause := w.Thread.Kernel().Cause()
	for _, pod := range pods {
		if !pod.Status.Ready() {
			continue
		}
		pod = api.Copy(pod)
		pod.Status.SetReady(false, w.Thread.Kernel().Elapsed())
		w.Thread.Kernel().Because(cause)
		_, err := w.Call(api.Update(pod))
		if err != nil && !errors.Is(err, api.ErrNotFound) {
			failure = err
		}
	}
	return failure
}
