package controller

import (
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/clientgo"
	"example.com/simrun/scenarios/spec"
)

const replicaSetWorkers = 5

// replicaSetController stands for ReplicaSetController, which also serves
// ReplicationControllers. This file has its handlers.
type replicaSetController struct {
	base
	sets, controllers *clientgo.Informer
	pods              ownerIndex[*api.Pod]
	siblings          ownerIndex[*api.ReplicaSet]
	expectations      expectations

	// Room for ranking victims.
	crowd map[string]int
	ranks []rankedPod
}

// StartReplicaSets runs a new ReplicaSet controller. A settled one has been
// running since before the start.
func StartReplicaSets(host *Host, settled bool) Controller {
	c := &replicaSetController{}
	c.init(host, replicaSetWorkers, 0, c)
	c.expectations = newExpectations(c.thread, host.Config)
	c.sets = c.watch(spec.KindReplicaSet, func(n *clientgo.Notification) {
		c.siblings.update(n)
		c.setChanged(n)
	})
	c.controllers = c.watch(spec.KindReplicationController, c.setChanged)
	c.watch(spec.KindPod, c.podChanged)
	c.run(settled, host.Config.CacheSync)
	return c
}

func (c *replicaSetController) cached(key *api.Key) *api.ReplicaSet {
	if key.Kind == spec.KindReplicaSet {
		return api.As[*api.ReplicaSet](c.sets.Get(key))
	}
	return api.As[*api.ReplicaSet](c.controllers.Get(key))
}

func (c *replicaSetController) ownerOf(pod api.Object) *api.ReplicaSet {
	if rs := resolve[*api.ReplicaSet](c.sets, pod); rs != nil {
		return rs
	}
	return resolve[*api.ReplicaSet](c.controllers, pod)
}

// setChanged stands for addRS, updateRS and deleteRS.
func (c *replicaSetController) setChanged(n *clientgo.Notification) {
	if n.New == nil || (n.Old != nil && n.Old.Metadata().UID != n.New.Metadata().UID) {
		c.expectations.clear(n.Key)
	}
	c.enqueue(n)
}

// podChanged stands for addPod, updatePod and deletePod.
func (c *replicaSetController) podChanged(n *clientgo.Notification) {
	c.pods.update(n)
	switch {
	case n.Settled || n.Resync():
	case n.New == nil && n.Old == nil:
		c.ignore(n)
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
		c.expectations.deletionObserved(rs.Key, pod.Metadata().Key)
		c.queue.Add(rs.Key)
	}
}

func (c *replicaSetController) podLives(old, pod api.Object) {
	owner := pod.Metadata().Controller()
	if old != nil && old.Metadata().Controller() != owner {
		if rs := c.ownerOf(old); rs != nil {
			c.queue.Add(rs.Key)
		}
	}
	if owner.Key == nil {
		c.enqueueClaimants(c.sets, pod.Metadata())
		c.enqueueClaimants(c.controllers, pod.Metadata())
	} else if rs := c.ownerOf(pod); rs != nil {
		if old == nil {
			c.expectations.lower(rs.Key, 1, 0)
		}
		c.queue.Add(rs.Key)
	}
}
