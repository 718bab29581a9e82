package deployment

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/intstr"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

// rollout is the arithmetic of one sync, over the Deployment and ReplicaSets that
// it read. Its lists follow its own writes.
type rollout struct {
	d *api.Deployment
	limits
	fresh   *api.ReplicaSet   // of the current template; nil if there is none
	old     []*api.ReplicaSet // oldest first
	resizer resizer
}

// limits are the fenceposts of one spec. Each sync hands them to the next, which
// spares parsing the percentages again.
type limits struct {
	of                 *api.DeploymentSpec
	surge, unavailable int
}

type resizer interface {
	// resize writes a ReplicaSet's size, and returns the new version.
	resize(rs *api.ReplicaSet, size int) (*api.ReplicaSet, error)
}

// newRollout sorts sets, which are oldest first, into the new one and the old.
func newRollout(d *api.Deployment, last limits, sets []*api.ReplicaSet, resizer resizer) rollout {
	r := rollout{d: d, limits: last, old: sets, resizer: resizer}
	if last.of != d.Spec {
		r.of = d.Spec
		r.surge, r.unavailable = fenceposts(d.Spec)
	}
	if i := slices.IndexFunc(sets, func(rs *api.ReplicaSet) bool { return rs.Template.SameRevision(d.Spec.Template) }); i >= 0 {
		r.fresh = sets[i]
		r.old = slices.Delete(sets, i, i+1)
	}
	return r
}

// fenceposts stands for ResolveFenceposts, MaxSurge and MaxUnavailable.
func fenceposts(d *api.DeploymentSpec) (surge, unavailable int) {
	if d.Strategy == spec.Recreate {
		return 0, 0
	}
	// Both values were validated when they were read.
	surge, _ = intstr.GetScaledValueFromIntOrPercent(&d.MaxSurge, d.Replicas, true)
	unavailable, _ = intstr.GetScaledValueFromIntOrPercent(&d.MaxUnavailable, d.Replicas, false)
	if surge == 0 && unavailable == 0 {
		unavailable = 1
	}
	return surge, min(unavailable, d.Replicas)
}

func (r *rollout) all(yield func(*api.ReplicaSet) bool) {
	for _, rs := range r.old {
		if !yield(rs) {
			return
		}
	}
	if r.fresh != nil {
		yield(r.fresh)
	}
}

func (r *rollout) total() (n int) {
	for rs := range r.all {
		n += rs.Replicas
	}
	return n
}

func (r *rollout) available() (n int) {
	for rs := range r.all {
		n += rs.Status.Available
	}
	return n
}

func (r *rollout) nextRevision() int {
	highest := 0
	for _, rs := range r.old {
		highest = max(highest, rs.Revision)
	}
	return highest + 1
}

// complete reads the cached status.
func (r *rollout) complete() bool { return isComplete(r.d, r.d.Status) }

// isComplete stands for DeploymentComplete.
func isComplete(d *api.Deployment, status api.DeploymentStatus) bool {
	want := d.Spec.Replicas
	return status.Updated == want && status.Replicas == want && status.Available == want && status.ObservedGeneration >= d.Generation
}

// resizeTo writes a size that differs.
func (r *rollout) resizeTo(rs **api.ReplicaSet, size int) error {
	if (*rs).Replicas == size {
		return nil
	}
	return r.record(rs, size)
}

// record writes a size and the annotations, unless all are as they should be.
func (r *rollout) record(rs **api.ReplicaSet, size int) error {
	if was := *rs; was.Replicas == size && was.Desired == r.d.Spec.Replicas && was.MaxReplicas == r.d.Spec.Replicas+r.surge {
		return nil
	}
	written, err := r.resizer.resize(*rs, size)
	if err == nil {
		*rs = written
	}
	return err
}

// newSize stands for NewRSNewReplicas.
func (r *rollout) newSize() int {
	want, have := r.d.Spec.Replicas, 0
	if r.d.Spec.Strategy == spec.Recreate {
		return want
	}
	if r.fresh != nil {
		have = r.fresh.Replicas
	}
	if room := want + r.surge - r.total(); room > 0 {
		return have + min(room, want-have)
	}
	return have
}

// reconcileNew stands for reconcileNewReplicaSet.
func (r *rollout) reconcileNew() (scaled bool, err error) {
	size := min(r.newSize(), r.d.Spec.Replicas)
	scaled = size != r.fresh.Replicas
	return scaled, r.resizeTo(&r.fresh, size)
}

// reconcileOld stands for reconcileOldReplicaSets.
func (r *rollout) reconcileOld() (removed int, err error) {
	total, floor := r.total(), r.d.Spec.Replicas-r.unavailable
	budget := total - floor - (r.fresh.Replicas - r.fresh.Status.Available)
	if total == r.fresh.Replicas || budget <= 0 {
		return 0, nil
	}
	// The statuses as read decide both steps, whatever the first one writes.
	available := r.available()
	stale, err := r.cleanUpUnhealthy(budget)
	if !stale && err == nil {
		err = r.scaleDownOld(available - floor)
	}
	return total - r.total(), err
}

// cleanUpUnhealthy stands for cleanupUnhealthyReplicas. A status that shows more
// available pods than the spec asks for is stale, and ends all scaling down.
func (r *rollout) cleanUpUnhealthy(budget int) (stale bool, err error) {
	for i, rs := range r.old {
		if budget <= 0 || rs.Replicas == 0 {
			continue
		}
		cut := min(budget, rs.Replicas-rs.Status.Available)
		if cut < 0 {
			return true, nil
		}
		if err := r.resizeTo(&r.old[i], rs.Replicas-cut); err != nil {
			return false, err
		}
		budget -= cut
	}
	return false, nil
}

// scaleDownOld stands for scaleDownOldReplicaSetsForRollingUpdate.
func (r *rollout) scaleDownOld(spare int) error {
	for i, rs := range r.old {
		cut := max(min(spare, rs.Replicas), 0)
		if err := r.resizeTo(&r.old[i], rs.Replicas-cut); err != nil {
			return err
		}
		spare -= cut
	}
	return nil
}

// zeroOld stands for scaleDownOldReplicaSetsForRecreate.
func (r *rollout) zeroOld() (removed bool, err error) {
	total := r.total()
	err = r.scaleDownOld(total)
	return r.total() < total, err
}
