package service

import (
	"errors"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/clientgo"
	"example.com/simrun/model/internal/controller"
	"example.com/simrun/scenarios/spec"
)

// process stands for processDelta. A delete is resolved by key in the controller's
// own cache, so what a tombstone holds does not matter. With finalizers, the
// service is read afresh, as today's syncService does.
func (c *serviceController) process(w *controller.Worker, e *serviceEntry, d clientgo.Delta) error {
	var service *api.Service
	if d.Type != clientgo.Deleted {
		service = api.As[*api.Service](d.Object)
	}
	if c.Config.BalancerCleanup == spec.CleanupFinalizer {
		live, err := w.Call(api.Get(d.Key))
		if err != nil && !errors.Is(err, api.ErrNotFound) {
			return err
		}
		service = api.As[*api.Service](live)
	}
	if e.last != nil && (service == nil || service.UID != e.last.UID) {
		if _, err := w.Call(c.Cloud.Delete(e.last)); err != nil {
			return err
		}
		e.applied = nil
	}
	e.last = service
	if service == nil {
		return nil
	}
	was := e.applied
	if was != nil && was.Type == service.Type && was.Port == service.Port && was.Deleting() == service.Deleting() {
		return nil
	}
	e.applied = nil
	err := c.reconcile(w, service)
	if err == nil {
		e.applied = service
	}
	return err
}

// reconcile stands for syncLoadBalancerIfNeeded. The finalizer goes on before the
// balancer is made, and comes off after it is gone.
func (c *serviceController) reconcile(w *controller.Worker, s *api.Service) error {
	guarded := c.Config.BalancerCleanup == spec.CleanupFinalizer
	if s.Type != spec.LoadBalancer || (guarded && s.Deleting()) {
		if _, err := w.Call(c.Cloud.Delete(s)); err != nil {
			return err
		}
		if s.Has(api.BalancerFinalizer) {
			if err := w.Patch(&s.Meta, api.RemoveFinalizer(api.BalancerFinalizer)); err != nil {
				return err
			}
		}
		return setBalanced(w, s, false)
	}
	if guarded && !s.Has(api.BalancerFinalizer) {
		held := api.Copy(s)
		held.Hold(api.BalancerFinalizer)
		if _, err := w.Call(api.Update(held)); err != nil {
			return err
		}
	}
	if _, err := w.Call(c.Cloud.Ensure(s)); err != nil {
		return err
	}
	return setBalanced(w, s, true)
}

func setBalanced(w *controller.Worker, s *api.Service, balanced bool) error {
	if s.Balanced == balanced {
		return nil
	}
	return w.Patch(&s.Meta, api.SetBalanced(balanced))
}
