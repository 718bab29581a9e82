package controller

import (
	"errors"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/clientgo"
	"example.com/simrun/scenarios/spec"
)

// process stands for processDelta. A delete is resolved by key in the controller's
// own cache, so what a tombstone holds does not matter. With finalizers, the
// service is read afresh, as today's syncService does.
func (c *serviceController) process(w *worker, e *serviceEntry, d clientgo.Delta) error {
	var service *api.Service
	if d.Type != clientgo.Deleted {
		service = api.As[*api.Service](d.Object)
	}
	if c.Config.BalancerCleanup == spec.CleanupFinalizer {
		live, err := w.call(api.Get(d.Key))
		if err != nil && !errors.Is(err, api.ErrNotFound) {
			return err
		}
		service = api.As[*api.Service](live)
	}
	if e.last != nil && (service == nil || service.UID != e.last.UID) {
		if _, err := w.call(c.cloud.remove(e.last)); err != nil {
			return err
		}
		e.applied = nil
	}
	if e.last = service; service == nil {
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
func (c *serviceController) reconcile(w *worker, s *api.Service) error {
	guarded := c.Config.BalancerCleanup == spec.CleanupFinalizer
	if s.Type != spec.LoadBalancer || (guarded && s.Deleting()) {
		if _, err := w.call(c.cloud.remove(s)); err != nil {
			return err
		}
		if s.Has(api.BalancerFinalizer) {
			if err := release(w, &s.Meta, api.BalancerFinalizer); err != nil {
				return err
			}
		}
		return setBalanced(w, s, false)
	}
	if guarded && !s.Has(api.BalancerFinalizer) {
		held := api.Copy(s)
		held.Hold(api.BalancerFinalizer)
		if _, err := w.call(api.Update(held)); err != nil {
			return err
		}
	}
	if _, err := w.call(c.cloud.ensure(s)); err != nil {
		return err
	}
	return setBalanced(w, s, true)
}

func setBalanced(w *worker, s *api.Service, balanced bool) error {
	if s.Balanced == balanced {
		return nil
	}
	_, err := w.call(api.Patch(s.Key, s.UID, func(o api.Object) bool {
		api.As[*api.Service](o).Balanced = balanced
		return true
	}))
	return unlessGone(err)
}
