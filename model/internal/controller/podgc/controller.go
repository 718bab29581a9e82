// Package podgc models the pod garbage collector. It removes the pods that no kubelet will.
package podgc

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/clientgo"
	"example.com/simrun/model/internal/controller"
	"example.com/simrun/model/internal/controller/nodelifecycle"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// Upstream's defaults.
const (
	period       = 20 * time.Second
	quarantine   = 40 * time.Second
	mostFinished = 12500
)

// Definition describes the collector.
var Definition = &controller.Definition{
	Name: spec.PodGarbageCollector,
	Involved: func(s controller.Survey) bool {
		return s.Settings.NodeLifecycle && (nodelifecycle.EditsNodes(s) || s.Has(spec.KindJob) || nodelifecycle.Named(s, spec.PodGarbageCollector))
	},
	Install: func(host *controller.Host) controller.Starter {
		return func(settled bool) controller.Controller { return start(host, settled) }
	},
}

type collector struct {
	controller.Loop
	pods   *clientgo.Informer
	passes controller.Periodic
	runner controller.Routines
	// nodes has the cached Nodes.
	nodes map[string]*api.Node
	// finished counts the cached pods whose phase is terminal.
	finished int
	// missing is the nodes in quarantine, in the order in which that ends.
	missing []missingNode
}

type missingNode struct {
	name  string
	until time.Duration
}

func start(host *controller.Host, settled bool) *collector {
	c := &collector{nodes: map[string]*api.Node{}}
	c.Init(host, 0, 0, nil)
	c.runner.Init(host, math.MaxInt)
	c.passes.Init(host, period, func() { c.runner.Go(c.collect) })
	c.Busy = c.passes.Busy
	c.Started = func() { c.passes.Start(settled) }
	c.Watch(spec.KindNode, c.nodeChanged)
	c.pods = c.Watch(spec.KindPod, c.podChanged)
	c.Run(settled, spec.CacheSyncWait)
	return c
}

func (c *collector) nodeChanged(n *clientgo.Notification) {
	node := api.As[*api.Node](n.New)
	c.nodes[n.Key.Name] = node
	if node == nil || outOfService(node) {
		c.passes.Demand()
	}
}

func (c *collector) podChanged(n *clientgo.Notification) {
	was, pod := api.As[*api.Pod](n.Cached), api.As[*api.Pod](n.New)
	if was != nil && was.Status.Phase.Terminal() {
		c.finished--
	}
	if pod == nil {
		return
	}
	if pod.Status.Phase.Terminal() {
		c.finished++
	}
	arrived := was == nil || was.Node != pod.Node
	if c.finished > mostFinished || (arrived && c.orphaned(pod)) || c.stranded(pod) {
		c.passes.Demand()
	}
}

func outOfService(node *api.Node) bool {
	return node != nil && !node.Ready() &&
		slices.ContainsFunc(node.Taints, func(t corev1.Taint) bool { return t.Key == corev1.TaintNodeOutOfService })
}

// orphaned reports whether a pod's node is missing from the cache.
func (c *collector) orphaned(pod *api.Pod) bool { return pod.Node != "" && c.nodes[pod.Node] == nil }

// stranded reports whether a pod is terminating with no node, or on one that is out of
// service, and would still be changed by its collection.
func (c *collector) stranded(pod *api.Pod) bool {
	return pod.Deleting() && !collected(pod) && (pod.Node == "" || outOfService(c.nodes[pod.Node]))
}

// collected reports whether only finalizers keep a pod.
func collected(pod *api.Pod) bool {
	return pod.Deleting() && pod.Deletion.Grace == 0 && pod.Status.Phase.Terminal()
}

// collect stands for gc. A pass that finds work asks for another, which mends any failure.
func (c *collector) collect(w *controller.Worker) {
	var finished, stranded, orphans []*api.Pod
	for _, object := range c.pods.Values() {
		pod := api.As[*api.Pod](object)
		switch {
		case pod == nil || collected(pod):
		case c.stranded(pod):
			stranded = append(stranded, pod)
		case c.orphaned(pod):
			orphans = append(orphans, pod)
		case c.finished > mostFinished && pod.Status.Phase.Terminal():
			finished = append(finished, pod)
		}
	}
	if len(finished)+len(stranded)+len(orphans) > 0 {
		c.passes.Demand()
	}
	slices.SortStableFunc(finished, func(a, b *api.Pod) int { return cmp.Compare(a.Created, b.Created) })
	for _, pod := range finished[:min(len(finished), max(c.finished-mostFinished, 0))] {
		c.runner.Go(func(w *controller.Worker) { remove(w, pod, false, "is among the oldest of too many finished pods") })
	}
	for _, pod := range stranded {
		c.runner.Go(func(w *controller.Worker) { remove(w, pod, false, "is terminating, with no kubelet to end it") })
	}
	gone := c.discoverDeleted(w, orphans)
	cause := w.Thread.Kernel().Cause()
	orphans = slices.DeleteFunc(orphans, func(pod *api.Pod) bool { return !gone[pod.Node] })
	timing.Shuffle(w.Thread, orphans)
	for _, pod := range orphans {
		w.Thread.Kernel().Because(cause)
		remove(w, pod, true, "is on a node that no longer exists")
	}
	if len(c.missing) > 0 {
		c.passes.Demand()
	}
	c.passes.Done()
}

// discoverDeleted puts the orphans' nodes in quarantine, and returns those that have served
// it and are gone from the API server too.
func (c *collector) discoverDeleted(w *controller.Worker, orphans []*api.Pod) map[string]bool {
	now := w.Thread.Kernel().Elapsed()
	var served []string
	for len(c.missing) > 0 && c.missing[0].until <= now {
		served, c.missing = append(served, c.missing[0].name), c.missing[1:]
	}
	held := map[string]bool{}
	for _, m := range c.missing {
		held[m.name] = true
	}
	for _, pod := range orphans {
		if !held[pod.Node] {
			held[pod.Node], c.missing = true, append(c.missing, missingNode{pod.Node, now + quarantine})
		}
	}
	gone := map[string]bool{}
	for _, name := range served {
		if c.nodes[name] == nil {
			_, err := w.Call(api.Get(c.NodeKey(name)))
			gone[name] = errors.Is(err, api.ErrNotFound)
		}
	}
	return gone
}

// remove stands for markFailedAndDeletePodWithCondition. Its delete names no UID.
func remove(w *controller.Worker, pod *api.Pod, disrupted bool, why string) {
	sim.Emit(w.Thread, sim.Kind(spec.PodCollected), pod.Key.Path, removalNote{pod.Key, why})
	if !pod.Status.Phase.Terminal() {
		_, err := w.Call(api.PatchOf(&pod.Meta, markFailed{disrupted}))
		if err != nil {
			return
		}
	}
	_, _ = w.Call(api.Delete(pod.Key, api.Force(0)))
}

type markFailed struct{ disrupted bool }

func (p markFailed) Apply(object api.Object) bool {
	status := &api.As[*api.Pod](object).Status
	status.Phase = api.Failed
	if p.disrupted {
		status.Conditions |= api.DisruptionTarget
	}
	return true
}

type removalNote struct {
	pod *api.Key
	why string
}

func (n removalNote) String() string { return "collects " + n.pod.Path + ", which " + n.why }
