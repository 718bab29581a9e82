package disruption

import (
	"errors"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/intstr"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

// deletionTimeout is how long an evicted pod counts as gone, though the cache still has it.
const deletionTimeout = 2 * time.Minute

// scalable is the kinds with a scale that the controller can read.
var scalable = []spec.Kind{spec.KindReplicationController, spec.KindReplicaSet, spec.KindDeployment, spec.KindStatefulSet}

var errNoScale = errors.New("a pod's controller is missing, or has no scale")

// statusOf stands for trySync's arithmetic. After an error, the status is that of a failed first sync.
func statusOf(budget *api.Budget, pods []*api.Pod, owners ownerReader, now time.Duration) (api.BudgetStatus, error) {
	var status api.BudgetStatus
	var err error
	status.ExpectedPods, status.DesiredHealthy, err = expectation(budget.Spec, pods, owners)
	if err != nil {
		return api.BudgetStatus{SyncFailed: true}, err
	}
	for _, evicted := range budget.Status.Disrupted {
		lingers := slices.ContainsFunc(pods, func(pod *api.Pod) bool { return pod.Key.Name == evicted.Name && !pod.Deleting() })
		if lingers && now <= evicted.At+deletionTimeout {
			status.Disrupted = append(status.Disrupted, evicted)
		}
	}
	for _, pod := range pods {
		evicted := slices.ContainsFunc(status.Disrupted, func(d api.DisruptedPod) bool { return d.Name == pod.Key.Name })
		if pod.Status.Ready() && !pod.Deleting() && !evicted {
			status.CurrentHealthy++
		}
	}
	status.ObservedGeneration = budget.Generation
	if status.ExpectedPods > 0 {
		status.DisruptionsAllowed = max(0, status.CurrentHealthy-status.DesiredHealthy)
	}
	return status, nil
}

// expectation stands for getExpectedPodCount.
func expectation(budget *api.BudgetSpec, pods []*api.Pod, owners ownerReader) (expected, desired int, err error) {
	switch {
	case budget.MinAvailable == nil && budget.MaxUnavailable == nil:
		return 0, 0, nil
	case budget.MinAvailable != nil && budget.MinAvailable.Type == intstr.Int:
		return len(pods), budget.MinAvailable.IntValue(), nil
	}
	expected, err = owners.totalScale(pods)
	if err != nil {
		return 0, 0, err
	}
	if budget.MinAvailable != nil {
		desired, err = intstr.GetScaledValueFromIntOrPercent(budget.MinAvailable, expected, true)
		return expected, desired, err
	}
	unavailable, err := intstr.GetScaledValueFromIntOrPercent(budget.MaxUnavailable, expected, true)
	return expected, max(0, expected-unavailable), err
}

// ownerReader reads pods' controllers. Either way gives nil for one that is not there.
type ownerReader struct {
	cached func(*api.Key) api.Object
	live   func(*api.Key) (api.Object, error)
}

// totalScale stands for getExpectedScale. A pod with no controller adds nothing.
func (r ownerReader) totalScale(pods []*api.Pod) (total int, err error) {
	var counted []api.UID
	for _, pod := range pods {
		ref := pod.Controller()
		if ref.Key == nil || slices.Contains(counted, ref.UID) {
			continue
		}
		owner, err := r.scaled(ref)
		if err != nil {
			return 0, err
		}
		if uid := owner.Metadata().UID; !slices.Contains(counted, uid) {
			counted, total = append(counted, uid), total+api.Replicas(owner)
		}
	}
	return total, nil
}

// scaled stands for the finders: it is the object whose scale counts for a pod with this controller.
func (r ownerReader) scaled(ref api.Owner) (api.Object, error) {
	if !slices.Contains(scalable, ref.Key.Kind) {
		return nil, errNoScale
	}
	owner := named(ref, r.cached(ref.Key))
	if owner != nil && ref.Key.Kind == spec.KindReplicaSet {
		if above := owner.Metadata().Controller(); above.Key != nil && above.Key.Kind == spec.KindDeployment {
			owner = named(above, r.cached(above.Key))
		}
	}
	if owner != nil {
		return owner, nil
	}
	owner, err := r.live(ref.Key)
	if err == nil && named(ref, owner) == nil {
		err = errNoScale
	}
	return owner, err
}

// named is the object if it is the one that a reference means, and otherwise nil.
func named(ref api.Owner, object api.Object) api.Object {
	if object == nil || object.Metadata().UID != ref.UID {
		return nil
	}
	return object
}
