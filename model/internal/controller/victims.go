package controller

import (
	"cmp"
	"math/bits"
	"slices"
	"time"

	"example.com/simrun/model/internal/api"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/scenarios/spec"
)

// victims stands for getPodsToDelete. It sorts pods, first to go first.
func (c *replicaSetController) victims(rs *api.ReplicaSet, pods []*api.Pod) []*api.Pod {
	if c.Config.VictimOrder == spec.VictimsCoarse {
		timing.Shuffle(c.pool.thread, pods)
		slices.SortStableFunc(pods, coarseOrder)
		return pods
	}
	related := []*api.ReplicaSet{rs}
	if owner := rs.Controller(); owner.Key != nil && rs.Key.Kind == spec.KindReplicaSet {
		related = c.siblings.of(owner.UID)
	}
	crowd := make(map[string]int, len(pods))
	for _, set := range related {
		for _, pod := range c.pods.of(set.UID) {
			if pod.Active() {
				crowd[pod.Node]++
			}
		}
	}
	slices.SortStableFunc(pods, fullOrder(crowd, c.thread.Kernel().Elapsed()))
	return pods
}

// coarseOrder stands for ActivePods.Less of 2015: unassigned, then by phase, then
// unready.
func coarseOrder(a, b *api.Pod) int {
	return cmp.Or(
		falseFirst(a.Node != "", b.Node != ""),
		cmp.Compare(a.Status.Phase, b.Status.Phase),
		falseFirst(a.Status.Ready, b.Status.Ready))
}

// fullOrder stands for ActivePodsWithRanks.Less. It leaves out the deletion cost.
func fullOrder(crowd map[string]int, now time.Duration) func(a, b *api.Pod) int {
	// Ages compare by their logarithm; unequal ones of one size fall to the UID.
	newer := func(a, b *api.Pod, at, bt time.Duration) int {
		if at == bt {
			return 0
		}
		return cmp.Or(cmp.Compare(bits.Len64(uint64(now-at)), bits.Len64(uint64(now-bt))), cmp.Compare(a.UID, b.UID))
	}
	return func(a, b *api.Pod) int {
		return cmp.Or(
			coarseOrder(a, b),
			cmp.Compare(crowd[b.Node], crowd[a.Node]),
			newer(a, b, a.Status.ReadySince, b.Status.ReadySince),
			cmp.Compare(b.Status.Restarts, a.Status.Restarts),
			newer(a, b, a.Created, b.Created),
			cmp.Compare(a.UID, b.UID))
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
