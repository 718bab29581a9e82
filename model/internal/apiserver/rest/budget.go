package rest

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

var budgetKind = traits{
	generations: true, conditional: true,
	model: modelOf[*policyv1.PodDisruptionBudget, *api.Budget, spec.PodDisruptionBudget]{
		kind: spec.KindPodDisruptionBudget, manifest: func(b spec.PodDisruptionBudget) spec.Manifest { return b.Manifest },
		overlay: overlayBudget, report: (*Server).reportBudget, absorb: (*Server).absorbBudget,
		sameSpec: func(in, old *policyv1.PodDisruptionBudget) bool { return sameOnWire(&in.Spec, &old.Spec) },
	},
}

func overlayBudget(_ *Server, out *policyv1.PodDisruptionBudget, b *api.Budget, _ *corev1.PodTemplateSpec) {
	out.Spec.MinAvailable, out.Spec.MaxUnavailable = b.Spec.MinAvailable, b.Spec.MaxUnavailable
	written, err := metav1.LabelSelectorAsSelector(out.Spec.Selector)
	switch {
	case labels.MatchesNothing(b.Spec.Selector):
		out.Spec.Selector = nil
	case err != nil || out.Spec.Selector == nil || written.String() != b.Spec.Selector.String():
		out.Spec.Selector = selectorOf(b.Spec.Selector)
	}
	switch {
	case b.Spec.AlwaysAllow:
		out.Spec.UnhealthyPodEvictionPolicy = new(policyv1.AlwaysAllow)
	case out.Spec.UnhealthyPodEvictionPolicy != nil:
		out.Spec.UnhealthyPodEvictionPolicy = new(policyv1.IfHealthyBudget)
	}
}

func budgetCounts(s *policyv1.PodDisruptionBudgetStatus) api.BudgetCounts {
	return api.BudgetCounts{
		ObservedGeneration: s.ObservedGeneration, DisruptionsAllowed: int(s.DisruptionsAllowed),
		CurrentHealthy: int(s.CurrentHealthy), DesiredHealthy: int(s.DesiredHealthy), ExpectedPods: int(s.ExpectedPods),
	}
}

func syncFailed(s *policyv1.PodDisruptionBudgetStatus) bool {
	c := meta.FindStatusCondition(s.Conditions, policyv1.DisruptionAllowedCondition)
	return c != nil && c.Reason == policyv1.SyncFailedReason
}

func (s *Server) absorbBudget(b *api.Budget, in *policyv1.PodDisruptionBudget, was *api.Budget) {
	b.Status = api.BudgetStatus{BudgetCounts: budgetCounts(&in.Status), SyncFailed: syncFailed(&in.Status)}
	for _, name := range slices.Sorted(maps.Keys(in.Status.DisruptedPods)) {
		pod := api.DisruptedPod{Name: name, At: s.elapsedAt(in.Status.DisruptedPods[name])}
		if was != nil {
			if i := slices.IndexFunc(was.Status.Disrupted, func(had api.DisruptedPod) bool { return had.Name == name }); i >= 0 {
				pod = was.Status.Disrupted[i]
			}
		}
		b.Status.Disrupted = append(b.Status.Disrupted, pod)
	}
}

func (s *Server) reportBudget(out *policyv1.PodDisruptionBudget, b *api.Budget) {
	status, from := &out.Status, &b.Status
	written, changed := status.DisruptedPods, b.Created
	status.DisruptedPods = nil
	if len(from.Disrupted) > 0 {
		status.DisruptedPods = map[string]metav1.Time{}
	}
	for _, pod := range from.Disrupted {
		at, had := written[pod.Name]
		if !had || pod.At == s.kernel.Elapsed() {
			at = s.timeAt(pod.At)
		}
		status.DisruptedPods[pod.Name], changed = at, max(changed, pod.At)
	}
	if budgetCounts(status) == from.BudgetCounts && syncFailed(status) == from.SyncFailed {
		return
	}
	status.ObservedGeneration, status.DisruptionsAllowed = from.ObservedGeneration, int32(from.DisruptionsAllowed)
	status.CurrentHealthy, status.DesiredHealthy, status.ExpectedPods = int32(from.CurrentHealthy), int32(from.DesiredHealthy), int32(from.ExpectedPods)
	allowed := metav1.Condition{
		Type: policyv1.DisruptionAllowedCondition, Status: metav1.ConditionTrue, Reason: policyv1.SufficientPodsReason,
		ObservedGeneration: from.ObservedGeneration, LastTransitionTime: s.timeAt(changed),
	}
	if from.DisruptionsAllowed <= 0 {
		allowed.Status, allowed.Reason = metav1.ConditionFalse, policyv1.InsufficientPodsReason
	}
	if from.SyncFailed {
		allowed.Reason = policyv1.SyncFailedReason
	}
	if s.real == nil || from.DisruptionsAllowed == 0 { // The Eviction API touches the condition only when it spends the last.
		meta.SetStatusCondition(&status.Conditions, allowed)
	}
}
