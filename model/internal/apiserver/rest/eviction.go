package rest

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"

	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

// budgetRetrySeconds is how long to wait for a budget whose status is out of date.
const budgetRetrySeconds = 10

// evict is [api.Store.Evict], with upstream's errors.
func (s *Server) evict(by api.Author, r *Request, current api.Object) (Response, error) {
	m, ruling := current.Metadata(), s.store.RuleOnEviction(api.As[*api.Pod](current))
	deletion, options := *r, r.deleteOptions(m)
	if given := r.deletion.Preconditions; ruling.Spared && given != nil {
		deletion.deletion.Preconditions = &metav1.Preconditions{UID: given.UID}
	}
	mismatch := deletion.checkPreconditions(m)
	if mismatch != nil {
		options.UID = ^m.UID // The store must still spend the budget, and then refuse.
	}
	var err error
	if !r.DryRun {
		_, err = s.store.EvictThrough(by, m.Key, options, func(spent *api.Budget) (api.Object, error) { return s.spend(by, spent) })
	}
	return created(current), cmp.Or(evictionError(ruling), mismatch, err)
}

// spend writes a budget's status as a request of the server's own, so that the server comes to own those fields.
func (s *Server) spend(by api.Author, spent *api.Budget) (api.Object, error) {
	budgets, current := s.catalog.version(spent.Key.Kind, ""), s.store.Get(spent.Key)
	out := s.copyOf(budgets, current)
	budgets.model.standIn(s, out, spent)
	request := &Request{Verb: spec.RequestUpdate, Ref: spent.Key.Ref, Subresource: Status, resource: budgets, manager: "kube-apiserver"}
	response, err := s.revise(by, request, current, out)
	return response.Object, err
}

// evictionError is nil unless the ruling is a refusal.
func evictionError(ruling api.Ruling) error {
	const violation = "Cannot evict pod as it would violate the pod's disruption budget."
	budget := ruling.Budget
	forbidden := func(why string) error {
		return apierrors.NewForbidden(policyv1.Resource("poddisruptionbudget"), budget.Key.Name, errors.New(why))
	}
	tooMany := func(seconds int, why string) error {
		err := apierrors.NewTooManyRequests(violation, seconds)
		err.ErrStatus.Details.Causes = []metav1.StatusCause{{
			Type: policyv1.DisruptionBudgetCause, Message: "The disruption budget " + budget.Key.Name + " " + why,
		}}
		return err
	}
	switch err := ruling.Refusal; {
	case err == nil:
		return nil
	case errors.Is(err, api.ErrManyBudgets):
		return refusal(http.StatusInternalServerError, metav1.StatusReasonUnknown,
			"This pod has more than one PodDisruptionBudget, which the eviction subresource does not support.")
	case errors.Is(err, api.ErrBudgetStale):
		return tooMany(budgetRetrySeconds, "is still being processed by the server.")
	case errors.Is(err, api.ErrBudgetNegative):
		return forbidden("pdb disruptions allowed is negative")
	case errors.Is(err, api.ErrBudgetBacklog):
		return forbidden("DisruptedPods map too big - too many evictions not confirmed by PDB controller")
	case budget.Status.CurrentHealthy <= budget.Status.DesiredHealthy:
		return tooMany(0, fmt.Sprintf("needs %d healthy pods and has %d currently", budget.Status.DesiredHealthy, budget.Status.CurrentHealthy))
	}
	return tooMany(0, "does not allow evicting pods currently")
}
