package replicaset

import (
	"cmp"
	"math/bits"
	"slices"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/scenarios/spec"
)

// victims stands for getPodsToDelete. It sorts pods, first to go first.
func (c *syncer) victims(rs *api.ReplicaSet, pods []*api.Pod) []*api.Pod {
	if c.Config.VictimOrder == spec.VictimsCoarse {
		timing.Shuffle(c.worker.Thread, pods)
		slices.SortStableFunc(pods, coarseOrder)
		return pods
	}
	related := []*api.ReplicaSet{rs}
	if owner := rs.Controller(); owner.Key != nil && rs.Key.Kind == spec.KindReplicaSet {
		related = c.siblings.Of(owner.UID)
	}
	if c.podsOnNode == nil {
		c.podsOnNode = map[string]int{}
	}
	for _, set := range related {
		for _, pod := range c.pods.Of(set.UID) {
			if pod.Active() {
				c.podsOnNode[pod.Node]++
			}
		}
	}
	ranks := c.ranks[:0]
	for _, pod := range pods {
		ranks = append(ranks, rankedPod{pod, c.podsOnNode[pod.Node]})
	}
	slices.SortStableFunc(ranks, fullOrder(c.Thread.Kernel().Elapsed()))
	for i, ranked := range ranks {
		pods[i] = ranked.Pod
	}
	clear(c.podsOnNode)
	c.ranks = ranks
	return pods
}

// rankedPod is a pod with the number of related pods on its node.
type rankedPod struct {
	*api.Pod
	rank int
}

// coarseOrder stands for ActivePods.Less of 2015: unassigned, then by phase, then
// unready.
func coarseOrder(a, b *api.Pod) int {
	return cmp.Or(
		falseFirst(a.Node != "", b.Node != ""),
		cmp.Compare(a.Status.Phase, b.Status.Phase),
		falseFirst(a.Status.Ready(), b.Status.Ready()))
}

// fullOrder stands for ActivePodsWithRanks.Less. It leaves out the deletion cost.
func fullOrder(now time.Duration) func(a, b rankedPod) int {
	// Ages compare by their logarithm; unequal ones of one size fall to the UID.
	newer := func(a, b rankedPod, at, bt time.Duration) int {
		return cmp.Or(cmp.Compare(bits.Len64(uint64(now-at)), bits.Len64(uint64(now-bt))), cmp.Compare(a.UID, b.UID))
	}
	return func(a, b rankedPod) int {
		switch coarse := coarseOrder(a.Pod, b.Pod); {
		case coarse != 0:
			return coarse
		case a.rank != b.rank:
			return cmp.Compare(b.rank, a.rank)
		case a.Status.ReadySince != b.Status.ReadySince:
			return newer(a, b, a.Status.ReadySince, b.Status.ReadySince)
		case a.Status.Restarts() != b.Status.Restarts():
			return cmp.Compare(b.Status.Restarts(), a.Status.Restarts())
		case a.Created != b.Created:
			return newer(a, b, a.Created, b.Created)
		}
		return cmp.Compare(a.UID, b.UID)
	}
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}
