package controller

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"example.com/simrun/model/internal/annotate"
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// burstReplicas caps the creations or deletions of one sync.
const burstReplicas = 500

// replicaSetSync is what one sync has read.
type replicaSetSync struct {
	rs        *api.ReplicaSet
	satisfied bool
}

// read and act stand for syncReplicaSet. Expectations are read before the pods
// are, so that a pod which arrives in between is not missed by both.
func (c *replicaSetController) read(w *worker, key *api.Key) sequel {
	rs := c.cached(key)
	if rs == nil {
		c.expectations.clear(key)
		return never
	}
	w.replicaSet = replicaSetSync{rs: rs, satisfied: c.expectations.satisfied(key)}
	return afterOthers
}

func (c *replicaSetController) act(w *worker, key *api.Key) error {
	rs, satisfied := w.replicaSet.rs, w.replicaSet.satisfied
	pods, err := c.claimPods(w, rs)
	if err != nil {
		return err
	}
	switch diff := rs.Replicas - len(pods); {
	case diff == 0 || rs.Deleting():
	case !satisfied:
		c.expectations.heldBack(key)
	default:
		sim.Emit(c.thread, sim.Kind(spec.ControllerDecided), key.Path, replicasNote{key, len(pods), rs.Replicas})
		if diff > 0 {
			err = c.createPods(w, rs, min(diff, burstReplicas))
		} else {
			err = c.deletePods(w, rs, c.victims(rs, pods)[:min(-diff, burstReplicas)])
		}
	}
	return cmp.Or(err, c.updateStatus(w, rs, pods))
}

// claimPods is claim, with a short cut for when there is plainly nothing to adopt
// or release: there is no orphan, and every pod has the template's own labels.
func (c *replicaSetController) claimPods(w *worker, rs *api.ReplicaSet) ([]*api.Pod, error) {
	owned := c.pods.of(rs.UID)
	w.pods = slices.Grow(w.pods[:0], len(owned))
	active, plain := w.pods, len(c.pods.orphans) == 0 && len(rs.Template.Labels) > 0
	for _, pod := range owned {
		if pod.Active() {
			active, plain = append(active, pod), plain && api.SameSet(pod.Labels, rs.Template.Labels)
		}
	}
	if plain {
		return active, nil
	}
	return claim(w, &w.pods, rs, &c.pods, (*api.Pod).Active)
}

// NewPod makes a pod, as yet unnamed, from a ReplicaSet's template.
func NewPod(rs *api.ReplicaSet) *api.Pod {
	return &api.Pod{Meta: api.Meta{Labels: rs.Template.Labels, Owners: rs.AsController()}, Template: rs.Template}
}

// createPods stands for slowStartBatch: batches of 1, 2, 4 and so on, stopping
// after the first with a failure.
func (c *replicaSetController) createPods(w *worker, rs *api.ReplicaSet, count int) (err error) {
	c.expectations.set(rs.Key, count, 0)
	failures, prototype := 0, NewPod(rs)
	create := func(int) api.Request { return api.Generate(api.Clone(c.Client.Store(), prototype)) }
	for batch := 1; count > 0 && failures == 0; batch *= 2 {
		size := min(batch, count)
		count -= size
		for _, failure := range w.callAll(size, create) {
			failures, err = failures+1, failure
		}
	}
	if failures > 0 {
		c.expectations.lower(rs.Key, failures+count, 0)
	}
	return err
}

// deletePods deletes in parallel, by name and with no UID precondition.
func (c *replicaSetController) deletePods(w *worker, rs *api.ReplicaSet, victims []*api.Pod) (err error) {
	c.expectations.expectDeletes(rs.Key, victims)
	for i, failure := range w.callAll(len(victims), func(i int) api.Request { return api.DeleteByName(victims[i]) }) {
		c.expectations.deletionObserved(rs.Key, victims[i].Key)
		if !errors.Is(failure, api.ErrNotFound) {
			err = failure
		}
	}
	return err
}

// updateStatus stands for calculateStatus and updateReplicaSetStatus, which
// tries once more on a fresh read.
func (c *replicaSetController) updateStatus(w *worker, rs *api.ReplicaSet, pods []*api.Pod) error {
	now := c.thread.Kernel().Elapsed()
	status := api.ReplicaStatus{Replicas: len(pods), ObservedGeneration: rs.Generation}
	for _, pod := range pods {
		switch {
		case pod.Available(rs.MinReady, now):
			status.Ready++
			status.Available++
		case pod.Status.Ready:
			status.Ready++
			c.queue.AddAfter(rs.Key, pod.Status.ReadySince+rs.MinReady-now+time.Millisecond)
		}
	}
	if status == rs.Status {
		return nil
	}
	write := func(base *api.ReplicaSet) error {
		updated := api.Clone(c.Client.Store(), base)
		updated.Status = status
		_, err := w.call(api.Update(updated))
		return err
	}
	if write(rs) == nil {
		return nil
	}
	live, err := w.call(api.Get(rs.Key))
	if err != nil || live.Metadata().UID != rs.UID || api.As[*api.ReplicaSet](live).Status == status {
		return err
	}
	return write(api.As[*api.ReplicaSet](live))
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
