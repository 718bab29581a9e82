// Package replicaset models the ReplicaSet controller, which also serves
// ReplicationControllers.
package replicaset

import (
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/clientgo"
	"example.com/simrun/model/internal/controller"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

const workers = 5

// Definition describes the controller.
var Definition = &controller.Definition{
	Name:   spec.ReplicaSetController,
	Keeps:  []spec.Kind{spec.KindReplicaSet, spec.KindReplicationController},
	Makes:  []spec.Kind{spec.KindPod},
	Settle: settle,
	Install: func(host *controller.Host) controller.Starter {
		chance := &luck{}
		return func(settled bool) controller.Controller { return start(host, settled, chance) }
	},
}

// replicaSetController stands for ReplicaSetController. This file has its handlers.
type replicaSetController struct {
	controller.Loop
	sets, controllers *clientgo.Informer
	pods              controller.OwnerIndex[*api.Pod]
	siblings          controller.OwnerIndex[*api.ReplicaSet]
	expectations      controller.Expectations

	luck *luck

	// Room for ranking victims.
	podsOnNode map[string]int
	ranks      []rankedPod
}

func start(host *controller.Host, settled bool, chance *luck) *replicaSetController {
	c := &replicaSetController{luck: chance}
	c.pods.Counts = (*api.Pod).Active
	c.Init(host, workers, 0, func(w *controller.Worker) controller.Syncer { return &syncer{replicaSetController: c, worker: w} })
	c.expectations = controller.NewExpectations(c.Thread, host.Config)
	c.sets = c.Watch(spec.KindReplicaSet, func(n *clientgo.Notification) {
		c.siblings.Update(n)
		c.setChanged(n)
	})
	c.controllers = c.Watch(spec.KindReplicationController, c.setChanged)
	pods := c.Watch(spec.KindPod, c.podChanged)
	c.AwaitOwnWrites(pods, c.sets)
	c.Ungated = spec.KindReplicationController
	c.Run(settled, host.Config.CacheSync)
	return c
}

func (c *replicaSetController) cached(key *api.Key) *api.ReplicaSet {
	if key.Kind == spec.KindReplicaSet {
		return api.As[*api.ReplicaSet](c.sets.Get(key))
	}
	return api.As[*api.ReplicaSet](c.controllers.Get(key))
}

func (c *replicaSetController) ownerOf(pod api.Object) *api.ReplicaSet {
	if rs := controller.Resolve[*api.ReplicaSet](c.sets, pod); rs != nil {
		return rs
	}
	return controller.Resolve[*api.ReplicaSet](c.controllers, pod)
}

// setChanged stands for addRS, updateRS and deleteRS.
func (c *replicaSetController) setChanged(n *clientgo.Notification) {
	if n.New == nil || (n.Old != nil && n.Old.Metadata().UID != n.New.Metadata().UID) {
		c.expectations.Clear(n.Key)
		c.ForgetWrites(n)
	}
	c.Enqueue(n)
}

// podChanged stands for addPod, updatePod and deletePod.
func (c *replicaSetController) podChanged(n *clientgo.Notification) {
	c.pods.Update(n)
	switch {
	case n.Settled || n.Resync():
	case n.New == nil && n.Old == nil:
		sim.Emit(c.Thread, sim.Kind(spec.ControllerIgnored), n.Key.Path, sim.Text("cannot tell from a bare key whose pod that was, and does nothing"))
	case n.New == nil:
		c.podDeleted(n.Old)
	case n.New.Metadata().Deleting():
		c.podDeleted(n.New)
	default:
		c.podLives(n.Old, n.New)
	}
}

func (c *replicaSetController) podDeleted(pod api.Object) {
	if rs := c.ownerOf(pod); rs != nil {
		c.expectations.DeletionObserved(rs.Key, pod.Metadata().Key)
		c.Queue.Add(rs.Key)
	}
}

func (c *replicaSetController) podLives(old, pod api.Object) {
	owner := pod.Metadata().Controller()
	if old != nil && old.Metadata().Controller() != owner {
		if rs := c.ownerOf(old); rs != nil {
			c.Queue.Add(rs.Key)
		}
	}
	if owner.Key == nil {
		c.EnqueueClaimants(c.sets, pod.Metadata())
		c.EnqueueClaimants(c.controllers, pod.Metadata())
	} else if rs := c.ownerOf(pod); rs != nil {
		if old == nil {
			c.expectations.Lower(rs.Key, 1, 0)
		}
		c.Queue.Add(rs.Key)
	}
}
