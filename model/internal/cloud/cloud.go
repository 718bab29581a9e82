// Package cloud is the cloud provider: load balancers, which outlive every process.
package cloud

import (
	"slices"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// Balancer is a load balancer. Its name derives from its Service's UID.
type Balancer struct {
	Service *api.Key
	UID     api.UID
	Port    int32
}

// Cloud holds the load balancers.
type Cloud struct {
	Kernel    *sim.Kernel
	Balancers []Balancer
	// Changed, unless nil, is told whose balancers may have changed.
	Changed func(service *api.Key)
}

// Find returns the balancer of the Service with that UID, or nil.
func (c *Cloud) Find(uid api.UID) *Balancer {
	if i := slices.IndexFunc(c.Balancers, func(b Balancer) bool { return b.UID == uid }); i >= 0 {
		return &c.Balancers[i]
	}
	return nil
}

// Seed adds a balancer, telling nobody.
func (c *Cloud) Seed(s *api.Service) {
	c.Balancers = append(c.Balancers, Balancer{Service: s.Key, UID: s.UID, Port: s.Port})
}

// Ensure is a request for EnsureLoadBalancer. It replaces one that differs.
func (c *Cloud) Ensure(s *api.Service) api.Request { return c.request(spec.RequestCreate, s) }

// Delete is a request for EnsureLoadBalancerDeleted.
func (c *Cloud) Delete(s *api.Service) api.Request { return c.request(spec.RequestDelete, s) }

func (c *Cloud) request(verb spec.RequestVerb, s *api.Service) api.Request {
	return api.Request{Verb: verb, Resource: spec.LoadBalancers, Object: s.Key.Path, Body: s, Backend: c}
}

// Serve implements [api.Backend].
func (c *Cloud) Serve(by api.Author, r *api.Request) (api.Object, error) {
	s, wanted := api.As[*api.Service](r.Body), r.Verb == spec.RequestCreate
	if b := c.Find(s.UID); b != nil && (!wanted || b.Port != s.Port) {
		c.Balancers = slices.DeleteFunc(c.Balancers, func(b Balancer) bool { return b.UID == s.UID })
		sim.EmitAs(c.Kernel, by.Name, sim.Kind(spec.BalancerDeleted), s.Key.Path, sim.Text("deletes the load balancer of "+s.Key.Path))
	}
	if wanted && c.Find(s.UID) == nil {
		c.Seed(s)
		sim.EmitAs(c.Kernel, by.Name, sim.Kind(spec.BalancerCreated), s.Key.Path, sim.Text("creates a load balancer for "+s.Key.Path))
	}
	if c.Changed != nil {
		c.Changed(s.Key)
	}
	return nil, nil
}
