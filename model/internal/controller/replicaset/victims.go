package replicaset

import (
	"cmp"
	"math/bits"
	"slices"
	"time"

	"example.com/simrun/sim"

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
	var related []*api.ReplicaSet // none, unless it has a controller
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
		ranks = append(ranks, rankedPod{pod, c.podsOnNode[pod.Node], c.Config.WholeSecond(c.Thread, pod.Created)})
	}
	c.luck.draw(c.worker.Thread)
	slices.SortStableFunc(ranks, c.luck.fullOrder(c.Thread.Kernel().Elapsed()))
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
	// created is the pod's creation time, as the API holds it.
	created time.Duration
}

// coarseOrder stands for ActivePods.Less of 2015: unassigned, then by phase, then
// unready.
func coarseOrder(a, b *api.Pod) int {
	return cmp.Or(
		falseFirst(a.Node != "", b.Node != ""),
		cmp.Compare(a.Status.Phase, b.Status.Phase),
		falseFirst(a.Status.Ready(), b.Status.Ready()))
}

// luck shuffles the order of UIDs, once for a whole run: the store's are the same in every run.
type luck struct {
	// multiplier is odd, so that no two UIDs tie, or zero until it is drawn.
	multiplier uint64
}

func (l *luck) draw(t sim.Thread) {
	const golden = 0x9e3779b97f4a7c15
	if l.multiplier == 0 {
		l.multiplier = uint64(t.Draw(sim.Latency{Site: timing.MapOrder, Max: time.Second}))*golden | 1
	}
}

func (l *luck) compareUIDs(a, b rankedPod) int {
	return cmp.Compare(uint64(a.UID)*l.multiplier, uint64(b.UID)*l.multiplier)
}

// fullOrder stands for ActivePodsWithRanks.Less. It leaves out the deletion cost.
func (l *luck) fullOrder(now time.Duration) func(a, b rankedPod) int {
	// Ages compare by their logarithm; unequal ones of one size fall to the UID.
	newer := func(a, b rankedPod, at, bt time.Duration) int {
		if at == bt {
			return 0
		}
		return cmp.Or(cmp.Compare(bits.Len64(uint64(now-at)), bits.Len64(uint64(now-bt))), l.compareUIDs(a, b))
	}
	return func(a, b rankedPod) int {
		order := cmp.Or(coarseOrder(a.Pod, b.Pod), cmp.Compare(b.rank, a.rank))
		if order == 0 && a.Status.Ready() {
			order = newer(a, b, a.Status.ReadySince, b.Status.ReadySince)
		}
		if order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(b.Status.Restarts(), a.Status.Restarts()), newer(a, b, a.created, b.created), l.compareUIDs(a, b))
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
