package rest

import (
	"errors"
	"fmt"
	"net/http"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

const (
	budgetKind = spec.KindPodDisruptionBudget
	// maxDisruptedPods is upstream's MaxDisruptedPodSize.
	maxDisruptedPods = 2000
	// budgetRetrySeconds is how long to wait for a budget whose status is out of date.
	budgetRetrySeconds = 10
)

// evict stands for EvictionREST.Create. Its steps are one here, so they never
// conflict. Beside the models it only deletes: no controller keeps a budget's status
// there, so every budget would refuse for ever.
func (s *Server) evict(by api.Author, r *Request, current api.Object) (Response, error) {
	deletion := *r
	if s.real != nil {
		spared, err := s.consultBudget(by, r, api.As[*api.Pod](current))
		if err != nil {
			return Response{}, err
		}
		if given := r.deletion.Preconditions; spared && given != nil {
			// Upstream puts the version that it read in place of the client's.
			deletion.deletion.Preconditions = &metav1.Preconditions{UID: given.UID}
		}
		if err := deletion.checkPreconditions(current.Metadata()); err != nil {
			return Response{}, err
		}
		current, err = s.markDisrupted(by, r, current)
		if err != nil {
			return Response{}, err
		}
		deletion.deletion.Preconditions = nil
	}
	_, _, err := s.remove(by, &deletion, current)
	return created(current), err
}

func (s *Server) markDisrupted(by api.Author, r *Request, current api.Object) (api.Object, error) {
	if r.DryRun {
		return current, nil
	}
	pod := s.copyOf(r.resource, current).(*corev1.Pod)
	setCondition(pod, corev1.PodCondition{
		Type: corev1.DisruptionTarget, Status: corev1.ConditionTrue, Reason: "EvictionByEvictionAPI", Message: "Eviction API: evicting",
	}, s.now())
	response, err := s.update(by, statusWrite(r.resource, current), current, s.render(r.resource, current).object, pod)
	return response.Object, err
}

// statusWrite is the server's own request to update a status.
func statusWrite(r *resource, current api.Object) *Request {
	return &Request{Verb: spec.RequestUpdate, Ref: current.Metadata().Key.Ref, Subresource: Status, resource: r, manager: "kube-apiserver"}
}

// consultBudget takes one disruption from the pod's budget, if that is called for.
// spared says that it has one, which lets it go for nothing since it is not ready.
func (s *Server) consultBudget(by api.Author, r *Request, pod *api.Pod) (spared bool, err error) {
	if !pod.Active() || pod.Status.Phase == api.Pending {
		return false, nil
	}
	covering := s.budgetsOf(pod)
	if len(covering) == 0 {
		return false, nil
	}
	if len(covering) > 1 {
		return false, refusal(http.StatusInternalServerError, metav1.StatusReasonUnknown,
			"This pod has more than one PodDisruptionBudget, which the eviction subresource does not support.")
	}
	budgets := s.catalog.version(budgetKind, "")
	budget := s.copyOf(budgets, covering[0]).(*policyv1.PodDisruptionBudget)
	if !pod.Status.Ready() && sparesUnhealthy(budget) {
		return true, nil
	}
	if err := checkBudget(budget); err != nil || r.DryRun {
		return false, err
	}
	spend(budget, pod.Key.Name, s.now())
	_, err = s.revise(by, statusWrite(budgets, covering[0]), covering[0], budget)
	return false, err
}

func (s *Server) budgetsOf(pod *api.Pod) (covering []api.Object) {
	for _, stored := range s.store.Topic(budgetKind).List().Items {
		budget := s.Typed(stored).(*policyv1.PodDisruptionBudget)
		selector, err := metav1.LabelSelectorAsSelector(budget.Spec.Selector)
		if err == nil && budget.Namespace == pod.Key.Namespace && selector.Matches(pod.Labels) {
			covering = append(covering, stored)
		}
	}
	return covering
}

// sparesUnhealthy reports whether a pod that is not ready may go at no cost to the budget.
func sparesUnhealthy(budget *policyv1.PodDisruptionBudget) bool {
	if policy := budget.Spec.UnhealthyPodEvictionPolicy; policy != nil && *policy == policyv1.AlwaysAllow {
		return true
	}
	return budget.Status.CurrentHealthy >= budget.Status.DesiredHealthy && budget.Status.DesiredHealthy > 0
}

func checkBudget(budget *policyv1.PodDisruptionBudget) error {
	const violation = "Cannot evict pod as it would violate the pod's disruption budget."
	forbidden := func(why string) error {
		return apierrors.NewForbidden(policyv1.Resource("poddisruptionbudget"), budget.Name, errors.New(why))
	}
	tooMany := func(seconds int, format string, args ...any) error {
		err := apierrors.NewTooManyRequests(violation, seconds)
		err.ErrStatus.Details.Causes = []metav1.StatusCause{{Type: policyv1.DisruptionBudgetCause, Message: fmt.Sprintf(format, args...)}}
		return err
	}
	switch status := &budget.Status; {
	case status.ObservedGeneration < budget.Generation:
		return tooMany(budgetRetrySeconds, "The disruption budget %s is still being processed by the server.", budget.Name)
	case status.DisruptionsAllowed < 0:
		return forbidden("pdb disruptions allowed is negative")
	case len(status.DisruptedPods) > maxDisruptedPods:
		return forbidden("DisruptedPods map too big - too many evictions not confirmed by PDB controller")
	case status.DisruptionsAllowed > 0:
		return nil
	case status.CurrentHealthy <= status.DesiredHealthy:
		return tooMany(0, "The disruption budget %s needs %d healthy pods and has %d currently", budget.Name, status.DesiredHealthy, status.CurrentHealthy)
	}
	return tooMany(0, "The disruption budget %s does not allow evicting pods currently", budget.Name)
}

// spend notes an eviction, which the disruption controller counts until it sees the pod go.
func spend(budget *policyv1.PodDisruptionBudget, pod string, now metav1.Time) {
	status := &budget.Status
	status.DisruptionsAllowed--
	if status.DisruptionsAllowed == 0 {
		meta.SetStatusCondition(&status.Conditions, metav1.Condition{
			Type: policyv1.DisruptionAllowedCondition, Status: metav1.ConditionFalse, Reason: policyv1.InsufficientPodsReason,
			ObservedGeneration: status.ObservedGeneration, LastTransitionTime: now,
		})
	}
	if status.DisruptedPods == nil {
		status.DisruptedPods = map[string]metav1.Time{}
	}
	status.DisruptedPods[pod] = now
}
