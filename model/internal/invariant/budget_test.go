package invariant

import (
	"testing"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

func TestBudgetHolds(t *testing.T) {
	// evict takes so many of a Deployment's 4 pods, the first of which may be unready. The budget's status allows anything.
	evict := func(limit spec.Change, unready bool, victims ...int) func(*world) {
		return func(w *world) {
			pods := w.rollout().pods
			budget := api.As[*api.Budget](w.Store.Build(spec.PodDisruptionBudget{Namespace: spec.DefaultNamespace, Name: "b", Selector: labels.Everything()}))
			api.Set(budget, []spec.Change{limit})
			budget.Status.ObservedGeneration, budget.Status.DisruptionsAllowed = 1, 9
			w.Seed(budget)
			if unready {
				w.report(pods[0], api.PodStatus{Phase: api.Running})
			}
			for _, i := range victims {
				w.must(w.Store.Evict(user, pods[i].Key, api.DeleteOptions{}))
			}
			if evicted := w.Summary(w.Owner(pods[0]).Top().Key).Evicted; evicted != len(victims) {
				w.Errorf("the summary has %d evicted", evicted)
			}
		}
	}
	least := func(n string) spec.Change { return spec.SetMinAvailable(intstr.Parse(n)) }
	most := func(n string) spec.Change { return spec.SetMaxUnavailable(intstr.Parse(n)) }
	judgeAll(t, spec.BudgetHolds, []history{
		{"within minAvailable", 0, evict(least("2"), false, 0, 1)},
		{"past minAvailable", 1, evict(least("2"), false, 0, 1, 2)},
		{"a percentage that must stay rounds up", 1, evict(least("51%"), false, 0, 1)},
		{"one that may go rounds up", 0, evict(most("26%"), false, 0, 1)},
		{"past maxUnavailable", 1, evict(most("1"), false, 0, 1)},
		{"an unready pod is not healthy", 1, evict(least("3"), true, 1)},
		{"its own eviction costs nothing", 0, evict(least("4"), true, 0)},
	})
}
