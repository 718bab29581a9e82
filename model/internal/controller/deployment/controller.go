// Package deployment models the Deployment controller.
package deployment

import (
	"cmp"
	"slices"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/clientgo"
	"example.com/simrun/model/internal/controller"
	"example.com/simrun/scenarios/spec"
)

const (
	workers    = 5
	maxRetries = 15
)

// Definition describes the controller.
var Definition = &controller.Definition{
	Name:   spec.DeploymentController,
	Keeps:  []spec.Kind{spec.KindDeployment},
	Makes:  []spec.Kind{spec.KindReplicaSet},
	Settle: settle,
	Install: func(host *controller.Host) controller.Starter {
		return func(settled bool) controller.Controller { return start(host, settled) }
	},
}

// deploymentController stands for DeploymentController. This file has its handlers.
type deploymentController struct {
	controller.Loop
	deployments, setCache, podCache *clientgo.Informer
	sets                            controller.OwnerIndex[*api.ReplicaSet]
	pods                            *controller.OwnerIndex[*api.Pod] // nil until podsOf is first called
	// The two kinds of expectation, which it kept until #22138.
	setsExpected, podsExpected controller.Expectations
}

func start(host *controller.Host, settled bool) *deploymentController {
	c := &deploymentController{}
	c.Init(host, workers, maxRetries, func(w *controller.Worker) controller.Syncer { return &syncer{controller: c, worker: w} })
	c.setsExpected, c.podsExpected = controller.NewExpectations(c.Thread, host.Config), controller.NewExpectations(c.Thread, host.Config)
	c.deployments = c.Watch(spec.KindDeployment, c.deploymentChanged)
	c.setCache = c.Watch(spec.KindReplicaSet, c.setChanged)
	c.podCache = c.Watch(spec.KindPod, c.podChanged)
	c.Run(settled, host.Config.CacheSync)
	return c
}

func (c *deploymentController) deploymentChanged(n *clientgo.Notification) {
	c.Enqueue(n)
	if d := api.As[*api.Deployment](n.New); n.Settled && !d.Spec.Paused {
		c.requeueStuck(d)
	}
}

// setChanged stands for addReplicaSet, updateReplicaSet and deleteReplicaSet.
func (c *deploymentController) setChanged(n *clientgo.Notification) {
	c.sets.Update(n)
	if n.Settled {
		return
	}
	for _, rs := range [...]api.Object{n.Old, n.New} {
		if rs == nil {
			continue
		}
		if d := controller.Resolve[*api.Deployment](c.deployments, rs); d != nil {
			if n.Old == nil {
				c.setsExpected.Lower(d.Key, 1, 0)
			}
			c.Queue.Add(d.Key)
		} else if rs == n.New && rs.Metadata().Controller().Key == nil {
			c.EnqueueClaimants(c.deployments, rs.Metadata())
		}
	}
}

// podChanged stands for the pod handlers, which differ with the use of
// expectations.
func (c *deploymentController) podChanged(n *clientgo.Notification) {
	if c.pods != nil {
		c.pods.Update(n)
	}
	mode := c.Config.DeploymentExpectations
	if n.New != nil && mode == spec.ExpectNone {
		return
	}
	pod := cmp.Or(n.New, n.Old)
	if n.Settled || n.Resync() || pod == nil {
		return
	}
	rs := controller.Resolve[*api.ReplicaSet](c.setCache, pod)
	if rs == nil {
		return
	}
	d := controller.Resolve[*api.Deployment](c.deployments, rs)
	switch {
	case d == nil:
	case mode == spec.ExpectNone:
		if d.Spec.Strategy == spec.Recreate && (c.Config.RecreateWakeup == spec.WakeOnAny || !c.hasPods(d)) {
			c.Queue.Add(d.Key)
		}
	case n.New == nil:
		c.podsExpected.Lower(d.Key, 0, 1)
		if mode == spec.ExpectBeforeWrite {
			c.Queue.Add(d.Key)
		}
	case n.Old != nil:
		c.Queue.Add(d.Key)
	case mode == spec.ExpectBeforeWrite:
		c.podsExpected.Lower(d.Key, 1, 0)
		c.Queue.Add(d.Key)
	}
}

// hasPods counts finished pods too, which is how one of them could stall a rollout.
func (c *deploymentController) hasPods(d *api.Deployment) bool {
	return slices.ContainsFunc(c.sets.Of(d.UID), func(rs *api.ReplicaSet) bool { return len(c.podsOf(rs)) > 0 })
}

// podsOf lists a ReplicaSet's cached pods, in no particular order. Only Recreate
// asks, so the index is not kept until then.
func (c *deploymentController) podsOf(rs *api.ReplicaSet) []*api.Pod {
	if c.pods == nil {
		c.pods = &controller.OwnerIndex[*api.Pod]{}
		c.podCache.Replay(false, c.pods.Update)
	}
	return c.pods.Of(rs.UID)
}

// byStamp stands for ReplicaSetsByCreationTimestamp. Those of one second go by their names, which
// are other hashes in Kubernetes, and so may come either way round.
func (c *deploymentController) byStamp(a, b *api.ReplicaSet) int {
	near := a.Created != api.LongAgo && (a.Created-b.Created).Abs() < time.Second && c.Config.PodLifecycle == spec.LifecycleFull
	if !near || c.Config.WholeSecond(c.Thread, a.Created) != c.Config.WholeSecond(c.Thread, b.Created) {
		return oldestFirst(a, b)
	}
	return c.Config.NameOrder(c.Thread) * cmp.Compare(a.Key.Name, b.Key.Name)
}

func oldestFirst(a, b *api.ReplicaSet) int {
	return cmp.Or(cmp.Compare(a.Created, b.Created), cmp.Compare(a.Key.Name, b.Key.Name))
}
