package deployment

import (
	"cmp"
	"math"
	"slices"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

// isScalingEvent reports whether the replicas have changed since an active
// ReplicaSet was last resized.
func (r *rollout) isScalingEvent() bool {
	for rs := range r.all {
		if rs.Replicas > 0 && rs.Desired != r.d.Spec.Replicas && rs.MaxReplicas > 0 {
			return true
		}
	}
	return false
}

// active points at the ReplicaSets that ask for pods.
func (r *rollout) active() (active []**api.ReplicaSet) {
	for i, rs := range r.old {
		if rs.Replicas > 0 {
			active = append(active, &r.old[i])
		}
	}
	if r.fresh != nil && r.fresh.Replicas > 0 {
		active = append(active, &r.fresh)
	}
	return active
}

// scale stands for DeploymentController.scale.
func (r *rollout) scale() error {
	want, active := r.d.Spec.Replicas, r.active()
	switch {
	case len(active) == 1:
		// If its size is already right, its recorded replicas stay wrong and the
		// scaling event never ends. So it is in 1.34; #138036 proposes a fix.
		return r.resizeTo(active[0], want)
	case len(active) == 0 && r.fresh != nil:
		return r.resizeTo(&r.fresh, want)
	case len(active) == 0 && len(r.old) > 0:
		return r.resizeTo(&r.old[len(r.old)-1], want)
	case len(active) == 0:
		return nil
	case r.fresh != nil && r.fresh.Replicas == want && r.fresh.Desired == want && r.fresh.Status.Available == want:
		_, err := r.zeroOld()
		return err
	case r.d.Spec.Strategy == spec.RollingUpdate:
		return r.scaleInProportion(active)
	}
	return nil
}

func (r *rollout) scaleInProportion(active []**api.ReplicaSet) error {
	maxReplicas := 0
	if r.d.Spec.Replicas > 0 {
		maxReplicas = r.d.Spec.Replicas + r.surge
	}
	delta := maxReplicas - r.total()
	if delta != 0 {
		// Largest first. Ties favour the newer when growing, the older when shrinking.
		slices.SortFunc(active, func(a, b **api.ReplicaSet) int {
			return cmp.Or(cmp.Compare((*b).Replicas, (*a).Replicas), cmp.Compare(0, delta)*oldestFirst(*a, *b))
		})
	}
	sizes, left := make([]int, len(active)), delta
	for i, rs := range active {
		share := 0
		if left != 0 && delta > 0 {
			share = min(r.fraction(*rs, maxReplicas), left)
		} else if left != 0 {
			share = max(r.fraction(*rs, maxReplicas), left)
		}
		sizes[i], left = (*rs).Replicas+share, left-share
	}
	sizes[0] = max(sizes[0]+left, 0)
	for i, rs := range active {
		if err := r.record(rs, sizes[i]); err != nil {
			return err
		}
	}
	return nil
}

// fraction stands for getReplicaSetFraction: the change that would keep a
// ReplicaSet's share of the maxReplicas.
func (r *rollout) fraction(rs *api.ReplicaSet, maxReplicas int) int {
	previous := cmp.Or(rs.MaxReplicas, r.d.Status.Replicas)
	if maxReplicas == 0 {
		return -rs.Replicas
	}
	if previous == 0 {
		return 0
	}
	return int(math.Round(float64(rs.Replicas*maxReplicas)/float64(previous))) - rs.Replicas
}
