package replicaset

import (
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

// calculateStatus also arranges a sync for when a ready pod will be available. Until
// #132121 that was a whole minReadySeconds after each sync.
func (c *syncer) calculateStatus(rs *api.ReplicaSet, pods []*api.Pod) api.ReplicaStatus {
	now := c.Thread.Kernel().Elapsed()
	status := api.ReplicaStatus{Replicas: len(pods), ObservedGeneration: rs.Generation}
	for _, pod := range pods {
		switch {
		case pod.Available(rs.MinReady, now):
			status.Ready++
			status.Available++
		case !pod.Status.Ready():
		case c.Config.LateAvailability == spec.LateAll:
			status.Ready++
			c.Queue.AddAfter(rs.Key, rs.MinReady)
		default:
			status.Ready++
			c.Queue.AddAfter(rs.Key, pod.Status.ReadySince+rs.MinReady-now+time.Millisecond)
		}
	}
	return status
}

// countTerminating stands for FilterTerminatingPods and FilterClaimedPods.
func (c *syncer) countTerminating(rs *api.ReplicaSet) (n int) {
	if !c.Config.TerminatingReplicas || rs.Key.Kind != spec.KindReplicaSet {
		return 0
	}
	for _, pod := range c.pods.Of(rs.UID) {
		if pod.Deleting() && !pod.Status.Phase.Terminal() && rs.Selects(pod.Labels) {
			n++
		}
	}
	return n
}

// updateStatus stands for updateReplicaSetStatus, which tries once more on a fresh read, even of a namesake.
func (c *syncer) updateStatus(rs *api.ReplicaSet, status api.ReplicaStatus) error {
	if status == rs.Status {
		return nil
	}
	write := func(base *api.ReplicaSet) error {
		updated := api.Copy(base)
		updated.Status = status
		_, err := c.worker.Call(api.Update(updated))
		return err
	}
	err := write(rs)
	if err == nil {
		return nil
	}
	live, err := c.worker.Call(api.Get(rs.Key))
	if err != nil {
		return err
	}
	if api.As[*api.ReplicaSet](live).Status == status {
		c.worker.Wrote(live) // as the reply to a write that changed nothing would say
		return nil
	}
	return write(api.As[*api.ReplicaSet](live))
}
