package check

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/intstr"

	"example.com/simrun/model/internal/annotate"
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

// Bounds is the least availability that a rollout may leave, and the most pods
// that it may ask for.
func Bounds(d *api.DeploymentSpec) (low, high int) {
	if d.Strategy == spec.Recreate {
		return 0, d.Replicas
	}
	surge, _ := intstr.GetScaledValueFromIntOrPercent(&d.MaxSurge, d.Replicas, true)
	unavailable, _ := intstr.GetScaledValueFromIntOrPercent(&d.MaxUnavailable, d.Replicas, false)
	if surge+unavailable == 0 {
		unavailable = 1
	}
	return max(d.Replicas-unavailable, 0), d.Replicas + surge
}

// available counts the pods of a ReplicaSet that are truly available.
func (j *Judge) available(w *Workload, rs *api.ReplicaSet) (n int) {
	if rs.MinReady == 0 {
		return w.ready
	}
	for _, pod := range w.pods {
		if pod.Active() && pod.Available(rs.MinReady, j.kernel.Elapsed()) {
			n++
		}
	}
	return n
}

// sets yields the ReplicaSets of a Deployment that still exist.
func (w *Workload) sets(yield func(*Workload, *api.ReplicaSet) bool) {
	for _, set := range w.Sets {
		if rs := api.As[*api.ReplicaSet](set.Object); rs != nil && !yield(set, rs) {
			return
		}
	}
}

// checkBounds is rollout-bounds. It judges a write against the version of the
// Deployment that its sync read. A write that answers a change of replicas is
// scaling, not a rollout step.
func (j *Judge) checkBounds(by api.Author, old, rs *api.ReplicaSet) {
	d := api.As[*api.Deployment](by.Basis)
	if d == nil || rs == nil || d.Spec.Paused {
		return
	}
	was := 0
	if old != nil {
		was = old.Replicas
	}
	written := j.workloadOf(&rs.Meta)
	if written.Parent == nil || rs.Replicas == was || (was > 0 && old.Desired != d.Spec.Replicas) {
		return
	}
	// Pods beyond a ReplicaSet's spec are on their way out, and do not count.
	total, left := 0, 0
	for set, current := range written.Parent.sets {
		total, left = total+current.Replicas, left+min(j.available(set, current), current.Replicas)
	}
	lost := min(j.available(written, rs), was) - min(j.available(written, rs), rs.Replicas)
	finding := Finding{Invariant: spec.RolloutBounds, Actor: by.Name, Object: d.Key.Path}
	switch low, high := Bounds(d.Spec); {
	case rs.Replicas > was && total > high:
		finding.Class = "asked for too many pods"
		finding.Message = fmt.Sprintf("%s raised the ReplicaSets of %s to %d pods, above the limit of %d", by.Name, d.Key.Path, total, high)
		finding.Truth = fmt.Sprintf("they already asked for %d", total-rs.Replicas+was)
	case lost > 0 && left+written.Parent.mishaps < low:
		finding.Class = "left too few pods available"
		finding.Message = fmt.Sprintf("%s scaled %s down to %s, below the limit of %d", by.Name, d.Key.Path, annotate.Count(left, "available pod"), low)
		finding.Truth = fmt.Sprintf("before this write, %d were available and due to stay", left+lost)
	default:
		return
	}
	finding.Related = []string{rs.Key.Path}
	j.report(finding)
}
