package invariant

import (
	"fmt"

	"example.com/simrun/model/internal/annotate"
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/truth"
)

// rolloutBounds is rollout-bounds. It judges a write against the version of the
// Deployment that its sync read. A write that answers a change of replicas is
// scaling, not a rollout step.
type rolloutBounds struct {
	*Run
	// lost counts, by Deployment, the ready pods lost other than by a scale-down.
	lost map[*truth.Workload]int
}

func (c *rolloutBounds) Attach(run *Run) {
	c.Run = run
	run.OnWrite(func(w *truth.Write) {
		c.noteLoss(w)
		c.judge(w)
	})
	run.OnRest(func() { clear(c.lost) })
}

func (c *rolloutBounds) noteLoss(w *truth.Write) {
	owner := w.Before.Owner
	if owner == nil || owner.Parent == nil || !w.Before.Ready || (w.After.Ready && w.After.Owner == owner) {
		return
	}
	if w.ByKeeper(owner) && w.BeganDeletion() {
		return
	}
	if c.lost == nil {
		c.lost = map[*truth.Workload]int{}
	}
	c.lost[owner.Parent]++
}

func (c *rolloutBounds) judge(w *truth.Write) {
	d, old, rs := api.As[*api.Deployment](w.By.Basis), api.As[*api.ReplicaSet](w.Old), api.As[*api.ReplicaSet](w.New)
	if d == nil || rs == nil || d.Spec.Paused {
		return
	}
	was, parent := api.Replicas(w.Old), w.Workload.Parent
	if parent == nil || rs.Replicas == was || (was > 0 && old.Desired != d.Spec.Replicas) {
		return
	}
	// Pods beyond a ReplicaSet's spec are on their way out, and do not count.
	total, left := 0, 0
	for set, current := range parent.ReplicaSets {
		total, left = total+current.Replicas, left+min(c.Available(set, current), current.Replicas)
	}
	available := c.Available(w.Workload, rs)
	removed := min(available, was) - min(available, rs.Replicas)
	f := Finding{Actor: w.By.Name, Object: d.Key.Path}
	switch low, high := truth.Bounds(d); {
	case rs.Replicas > was && total > high:
		f.Class = "asked for too many pods"
		f.Message = fmt.Sprintf("%s raised the ReplicaSets of %s to %d pods, above the limit of %d", f.Actor, f.Object, total, high)
		f.Truth = fmt.Sprintf("they already asked for %d", total-rs.Replicas+was)
	case removed > 0 && left+c.lost[parent] < low:
		f.Class = "left too few pods available"
		f.Message = fmt.Sprintf("%s scaled %s down to %s, below the limit of %d", f.Actor, f.Object, annotate.Count(left, "available pod"), low)
		f.Truth = fmt.Sprintf("before this write, %d were available and due to stay", left+removed)
	default:
		return
	}
	f.Related = []string{rs.Key.Path}
	c.Report(f)
}
