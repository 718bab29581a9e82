package controller

import (
	"cmp"
	"slices"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/clientgo"
	"example.com/simrun/scenarios/spec"
)

const (
	deploymentWorkers = 5
	deploymentRetries = 15
)

// deploymentController stands for DeploymentController. It leaves out conditions
// and the progress deadline, which change no ReplicaSet.
type deploymentController struct {
	base
	deployments, setCache, podCache *clientgo.Informer
	sets                            ownerIndex[*api.ReplicaSet]
	pods                            *ownerIndex[*api.Pod] // nil until podsOf is first called
	// The two kinds of expectation, which it kept until #22138.
	setsExpected, podsExpected expectations
}

// StartDeployments runs a new Deployment controller. A settled one has been
// running since before the start.
func StartDeployments(host *Host, settled bool) Controller {
	c := &deploymentController{}
	c.init(host, deploymentWorkers, deploymentRetries, c)
	c.setsExpected, c.podsExpected = newExpectations(c.thread, host.Config), newExpectations(c.thread, host.Config)
	c.deployments = c.watch(spec.KindDeployment, c.enqueue)
	c.setCache = c.watch(spec.KindReplicaSet, c.setChanged)
	c.podCache = c.watch(spec.KindPod, c.podChanged)
	c.run(settled, host.Config.CacheSync)
	return c
}

// setChanged stands for addReplicaSet, updateReplicaSet and deleteReplicaSet.
func (c *deploymentController) setChanged(n *clientgo.Notification) {
	c.sets.update(n)
	if n.Settled {
		return
	}
	for _, rs := range [...]api.Object{n.Old, n.New} {
		if rs == nil {
			continue
		}
		if d := resolve[*api.Deployment](c.deployments, rs); d != nil {
			if n.Old == nil {
				c.setsExpected.lower(d.Key, 1, 0)
			}
			c.queue.Add(d.Key)
		} else if rs == n.New && rs.Metadata().Controller().Key == nil {
			c.enqueueClaimants(c.deployments, rs.Metadata())
		}
	}
}

// podChanged stands for the pod handlers, which differ with the use of
// expectations.
func (c *deploymentController) podChanged(n *clientgo.Notification) {
	if c.pods != nil {
		c.pods.update(n)
	}
	mode := c.Config.DeploymentExpectations
	if n.New != nil && mode == spec.ExpectNone {
		return
	}
	pod := cmp.Or(n.New, n.Old)
	if n.Settled || n.Resync() || pod == nil {
		return
	}
	rs := resolve[*api.ReplicaSet](c.setCache, pod)
	if rs == nil {
		return
	}
	d := resolve[*api.Deployment](c.deployments, rs)
	switch {
	case d == nil:
	case mode == spec.ExpectNone:
		if d.Spec.Strategy == spec.Recreate {
			c.queue.Add(d.Key)
		}
	case n.New == nil:
		c.podsExpected.lower(d.Key, 0, 1)
		if mode == spec.ExpectBeforeWrite {
			c.queue.Add(d.Key)
		}
	case n.Old != nil:
		c.queue.Add(d.Key)
	case mode == spec.ExpectBeforeWrite:
		c.podsExpected.lower(d.Key, 1, 0)
		c.queue.Add(d.Key)
	}
}

// podsOf lists a ReplicaSet's cached pods, in no particular order. Only Recreate
// asks, so the index is not kept until then.
func (c *deploymentController) podsOf(rs *api.ReplicaSet) []*api.Pod {
	if c.pods == nil {
		c.pods = &ownerIndex[*api.Pod]{}
		for _, pod := range c.podCache.Values() {
			if pod != nil {
				c.pods.update(&clientgo.Notification{Key: pod.Metadata().Key, New: pod})
			}
		}
	}
	return c.pods.of(rs.UID)
}

// read and act stand for syncDeployment. A rollback is the client's doing, as it
// is with kubectl.
func (c *deploymentController) read(w *worker, key *api.Key) sequel {
	d := api.As[*api.Deployment](c.deployments.Get(key))
	if d == nil {
		c.setsExpected.clear(key)
		c.podsExpected.clear(key)
		return never
	}
	if c.Config.DeploymentExpectations == spec.ExpectBeforeWrite {
		for _, e := range [...]*expectations{&c.setsExpected, &c.podsExpected} {
			if !e.satisfied(key) {
				e.heldBack(key)
				return never
			}
		}
		c.setsExpected.set(key, 0, 0)
		c.podsExpected.set(key, 0, 0)
	}
	w.deployment.d = d
	return afterOthers
}

func (c *deploymentController) act(w *worker, _ *api.Key) error {
	d := w.deployment.d
	sets, err := claim(w, &w.sets, d, &c.sets, func(*api.ReplicaSet) bool { return true })
	if err != nil {
		return err
	}
	slices.SortFunc(sets, oldestFirst)
	s := &w.deployment
	*s = deploymentSync{rollout: newRollout(d, s.limits, sets, s), controller: c, worker: w}
	return s.run()
}

func oldestFirst(a, b *api.ReplicaSet) int {
	return cmp.Or(cmp.Compare(a.Created, b.Created), cmp.Compare(a.Key.Name, b.Key.Name))
}
