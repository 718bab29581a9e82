// Package daemonset models the DaemonSet controller.
package daemonset

import (
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/clientgo"
	"example.com/simrun/model/internal/controller"
	"example.com/simrun/model/internal/controller/history"
	"example.com/simrun/scenarios/spec"
)

const workers = 2

// Definition describes the controller.
var Definition = &controller.Definition{
	Name:         spec.DaemonSetController,
	Keeps:        []spec.Kind{spec.KindDaemonSet},
	Makes:        []spec.Kind{spec.KindPod, spec.KindControllerRevision},
	Settle:       settle,
	SettlesFirst: true,
	Install: func(host *controller.Host) controller.Starter {
		return func(settled bool) controller.Controller { return start(host, settled) }
	},
}

// daemonSetController stands for DaemonSetsController. This file has its handlers.
type daemonSetController struct {
	controller.Loop
	sets, nodes  *clientgo.Informer
	pods         controller.OwnerIndex[*api.Pod]
	revisions    history.Index
	expectations controller.Expectations
	failures     failedPodsBackoff
	// owners has the UIDs that each DaemonSet's name has had, by its pods' account.
	owners map[*api.Key][]api.UID
	// working is set once the workers have started. Until then every DaemonSet is queued anyway.
	working bool
}

func start(host *controller.Host, settled bool) *daemonSetController {
	c := &daemonSetController{failures: failedPodsBackoff{}, owners: map[*api.Key][]api.UID{}}
	c.Init(host, workers, 0, func(w *controller.Worker) controller.Syncer { return &syncer{daemonSetController: c, worker: w} })
	c.expectations = controller.NewExpectations(c.Thread, host.Config)
	c.sets = c.Watch(spec.KindDaemonSet, c.setChanged)
	c.Watch(spec.KindControllerRevision, c.revisionChanged)
	c.nodes = c.Watch(spec.KindNode, c.nodeChanged)
	pods := c.Watch(spec.KindPod, c.podChanged)
	c.AwaitOwnWrites(pods, c.sets)
	c.Started = func() { c.working = true }
	c.Run(settled, host.Config.CacheSync)
	return c
}

// setChanged stands for addDaemonset, updateDaemonset and deleteDaemonset.
func (c *daemonSetController) setChanged(n *clientgo.Notification) {
	if n.New == nil || (n.Old != nil && n.Old.Metadata().UID != n.New.Metadata().UID) {
		c.ForgetWrites(n)
		c.expectations.Clear(n.Key)
	}
	c.Enqueue(n)
}

// revisionChanged stands for addHistory, updateHistory and deleteHistory.
func (c *daemonSetController) revisionChanged(n *clientgo.Notification) {
	c.revisions.Update(n)
	if ownCreation := n.Old == nil && !controller.Leaving(n) && n.New.Metadata().Controller().Key != nil; !ownCreation {
		controller.Route(c.sets, n, c.Queue.Add)
	}
}

// podChanged stands for addPod, updatePod and deletePod.
func (c *daemonSetController) podChanged(n *clientgo.Notification) {
	c.pods.Update(n)
	if n.New != nil && n.Cached == nil {
		if owner := n.New.Metadata().Controller(); owner.Key != nil && owner.Key.Kind == spec.KindDaemonSet && !slices.Contains(c.owners[owner.Key], owner.UID) {
			c.owners[owner.Key] = append(c.owners[owner.Key], owner.UID)
		}
	}
	ds := api.As[*api.DaemonSet](controller.Route(c.sets, n, c.Queue.Add))
	if ds == nil {
		return
	}
	c.expectations.Observe(ds.Key, n)
	if ds.Spec.MinReady > 0 && !controller.Leaving(n) && controller.TurnedReady(n) {
		c.Queue.AddAfter(ds.Key, ds.Spec.MinReady+time.Second)
	}
}

// nodeChanged stands for addNode, updateNode and syncNodeUpdate. A node's removal has no handler.
func (c *daemonSetController) nodeChanged(n *clientgo.Notification) {
	old, node := api.As[*api.Node](n.Old), api.As[*api.Node](n.New)
	if !c.working || n.Settled || node == nil {
		return
	}
	sameTaint := func(a, b corev1.Taint) bool { return a.MatchTaint(&b) && a.Value == b.Value }
	if old != nil && maps.Equal(old.Labels, node.Labels) && slices.EqualFunc(old.Taints, node.Taints, sameTaint) {
		return
	}
	for _, object := range c.sets.Values() {
		ds := api.As[*api.DaemonSet](object)
		if ds == nil {
			continue
		}
		want := fitOf(ds.PodTemplate(), node)
		hasPodThere := func(owner api.UID) bool {
			return slices.ContainsFunc(c.pods.Of(owner), func(pod *api.Pod) bool { return pod.Node == node.Key.Name })
		}
		scheduled := hasPodThere(ds.UID) || (c.Config.DaemonPodsByName && slices.ContainsFunc(c.owners[ds.Key], hasPodThere))
		if (want == shouldRun && !scheduled) || (scheduled && (want == mustGo || ds.Status.Misscheduled > 0)) {
			c.Queue.Add(ds.Key)
		}
	}
}
