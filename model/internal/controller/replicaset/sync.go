package replicaset

import (
	"cmp"
	"errors"
	"fmt"

	"example.com/simrun/model/internal/annotate"
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/controller"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// burstReplicas caps the creations or deletions of one sync.
const burstReplicas = 500

// syncer stands for syncReplicaSet.
type syncer struct {
	*replicaSetController
	worker *controller.Worker

	// What the sync under way has read.
	rs        *api.ReplicaSet
	satisfied bool
	claimed   []*api.Pod
}

// Read reads the expectations before Act reads the pods, so that a pod which
// arrives in between is not missed by both.
func (c *syncer) Read(key *api.Key) controller.Next {
	c.rs = c.cached(key)
	if c.rs == nil {
		c.expectations.Clear(key)
		return controller.Done
	}
	c.satisfied = c.expectations.Satisfied(key)
	return controller.AfterOthers
}

func (c *syncer) Act(key *api.Key) (err error) {
	c.claimed, err = controller.Claim(c.worker, c.claimed[:0], c.rs, &c.pods, nil)
	rs, pods := c.rs, c.claimed
	if err != nil {
		return err
	}
	terminating := c.countTerminating(rs)
	switch diff := rs.Replicas - len(pods); {
	case diff == 0 || rs.Deleting():
	case !c.satisfied:
		c.expectations.HeldBack(key)
	default:
		sim.Emit(c.Thread, sim.Kind(spec.ControllerDecided), key.Path, replicasNote{key, len(pods), rs.Replicas})
		if diff > 0 {
			err = c.createPods(rs, min(diff, burstReplicas))
		} else {
			err = c.deletePods(rs, c.victims(rs, pods)[:min(-diff, burstReplicas)])
		}
	}
	status := c.calculateStatus(rs, pods)
	status.Terminating, status.Failing = terminating, err != nil && c.Config.DeploymentConditions
	return cmp.Or(err, c.updateStatus(rs, status))
}

// newPod makes a pod, as yet unnamed, from a ReplicaSet's template.
func newPod(rs *api.ReplicaSet) *api.Pod {
	return &api.Pod{Meta: api.Meta{Labels: rs.Template.Labels, Owners: rs.AsController()}, Template: rs.Template, Node: rs.Template.Detail().NodeName}
}

// basedOn marks a request with the version that its sync read.
func basedOn(rs *api.ReplicaSet, r api.Request) api.Request {
	r.Basis = rs
	return r
}

func (c *syncer) createPods(rs *api.ReplicaSet, count int) error {
	c.expectations.Set(rs.Key, count, 0)
	prototype := newPod(rs)
	missed, err := c.worker.SlowStart(count, func(int) api.Request { return basedOn(rs, api.Generate(spec.Pods, api.Copy(prototype))) })
	if missed > 0 {
		c.expectations.Lower(rs.Key, missed, 0)
	}
	return err
}

// deletePods deletes in parallel, by name and with no UID precondition.
func (c *syncer) deletePods(rs *api.ReplicaSet, victims []*api.Pod) (err error) {
	c.expectations.ExpectDeletes(rs.Key, victims)
	remove := func(i int) api.Request { return basedOn(rs, api.Delete(victims[i].Key, api.DeleteOptions{})) }
	for i, failure := range c.worker.CallAll(len(victims), remove) {
		c.expectations.DeletionObserved(rs.Key, victims[i].Key)
		if !errors.Is(failure, api.ErrNotFound) {
			err = failure
		}
	}
	return err
}

type replicasNote struct {
	key        *api.Key
	have, want int
}

func (n replicasNote) String() string {
	plan := fmt.Sprintf("create %d", n.want-n.have)
	if n.have > n.want {
		plan = fmt.Sprintf("delete %d", n.have-n.want)
	}
	return fmt.Sprintf("counts %s of %s against a spec of %d, and decides to %s", annotate.Count(n.have, "active pod"), n.key.Path, n.want, plan)
}
