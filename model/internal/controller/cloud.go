package controller

import (
	"slices"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// Cloud holds the load balancers, which outlive every process.
type Cloud struct {
	Kernel    *sim.Kernel
	Balancers []api.Balancer
	// Changed, unless nil, is told whose balancers have changed.
	Changed func(service *api.Key)
}

func (c *Cloud) find(uid api.UID) int {
	return slices.IndexFunc(c.Balancers, func(b api.Balancer) bool { return b.UID == uid })
}

// ensure is a request for EnsureLoadBalancer. It replaces one that differs.
func (c *Cloud) ensure(s *api.Service) api.Request {
	return c.request(spec.RequestCreate, s, func(by string) {
		if i := c.find(s.UID); i >= 0 && c.Balancers[i].Port == s.Port {
			return
		}
		c.drop(by, s)
		c.Balancers = append(c.Balancers, api.Balancer{Service: s.Key, UID: s.UID, Port: s.Port})
		sim.EmitAs(c.Kernel, by, sim.Kind(spec.BalancerCreated), s.Key.Path, sim.Text("creates a load balancer for "+s.Key.Path))
	})
}

// remove is a request for EnsureLoadBalancerDeleted.
func (c *Cloud) remove(s *api.Service) api.Request {
	return c.request(spec.RequestDelete, s, func(by string) { c.drop(by, s) })
}

func (c *Cloud) drop(by string, s *api.Service) {
	if i := c.find(s.UID); i >= 0 {
		c.Balancers = slices.Delete(c.Balancers, i, i+1)
		sim.EmitAs(c.Kernel, by, sim.Kind(spec.BalancerDeleted), s.Key.Path, sim.Text("deletes the load balancer of "+s.Key.Path))
	}
}

func (c *Cloud) request(verb spec.RequestVerb, s *api.Service, act func(by string)) api.Request {
	return api.Request{Verb: verb, Resource: spec.LoadBalancers, Object: s.Key.Path,
		Apply: func(_ *api.Store, by api.Author, _ api.Object) (api.Object, error) {
			if act(by.Name); c.Changed != nil {
				c.Changed(s.Key)
			}
			return nil, nil
		}}
}
