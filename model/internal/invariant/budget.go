package invariant

import (
	"cmp"
	"fmt"

	"k8s.io/apimachinery/pkg/util/intstr"

	"example.com/simrun/model/internal/annotate"
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/truth"
	"example.com/simrun/scenarios/spec"
)

// budgetHolds is budget-holds. The eviction of a pod that is not healthy costs nothing.
type budgetHolds struct{ *Run }

func (c budgetHolds) Attach(run *Run) {
	c.Run = run
	run.OnWrite(c.written)
}

func (c budgetHolds) written(w *truth.Write) {
	if !w.By.Evicts || !w.Before.Ready || !w.BeganDeletion() {
		return
	}
	for budget := range truth.All[*api.Budget](c.State, spec.KindPodDisruptionBudget) {
		if budget.Covers(w.Before.Pod) {
			c.judge(budget, w.Before.Pod)
		}
	}
}

func (c budgetHolds) judge(budget *api.Budget, evicted *api.Pod) {
	healthy, covered := 0, []*api.Pod{evicted}
	for pod := range truth.All[*api.Pod](c.State, spec.KindPod) {
		if !budget.Covers(pod) {
			continue
		}
		covered = append(covered, pod)
		if pod.Active() && pod.Status.Ready() {
			healthy++
		}
	}
	needed := c.needed(budget, covered)
	if healthy >= needed {
		return
	}
	path, left := budget.Key.Path, annotate.Count(healthy, "healthy pod")
	c.Report(Finding{
		Actor: spec.DisruptionController, Object: path, Related: append(controllerOf(evicted), evicted.Key.Path),
		Class:    "allowed one eviction too many",
		Message:  fmt.Sprintf("%s allowed the eviction of %s, which left %s of the %d that it asks for", path, evicted.Key.Path, left, needed),
		Believed: fmt.Sprintf("its status had %d healthy, and needed %d", budget.Status.CurrentHealthy, budget.Status.DesiredHealthy),
		Truth:    fmt.Sprintf("%d were healthy before the eviction", healthy+1),
	})
}

// needed is how many healthy pods a budget asks for. Percentages round up.
func (c budgetHolds) needed(budget *api.Budget, covered []*api.Pod) int {
	least, most := budget.Spec.MinAvailable, budget.Spec.MaxUnavailable
	if most == nil && (least == nil || least.Type == intstr.Int) {
		return cmp.Or(least, &intstr.IntOrString{}).IntValue()
	}
	scale, counted := 0, map[*truth.Workload]bool{}
	for _, pod := range covered {
		owner := c.Owner(pod)
		if owner == nil && pod.Controller().Key != nil {
			return budget.Status.DesiredHealthy // only its own scale subresource can say
		}
		if owner != nil && !counted[owner.Top()] {
			counted[owner.Top()] = true
			scale += api.Replicas(owner.Top().Object)
		}
	}
	n, _ := intstr.GetScaledValueFromIntOrPercent(cmp.Or(most, least), scale, true)
	if most != nil {
		return scale - n
	}
	return n
}
