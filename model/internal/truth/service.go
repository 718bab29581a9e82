package truth

import (
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

const mendBalancer Task = "brought up to date the load balancer of"

var serviceKind = kind{
	keeper: spec.ServiceController,
	mayOwe: func(*api.Change) bool { return true },
	due: func(s *State, object api.Object) Task {
		service := api.As[*api.Service](object)
		b, wanted := s.Cloud.Find(service.UID), service.Type == spec.LoadBalancer && !service.Deleting()
		if wanted != (b != nil) || (wanted && b.Port != service.Port) || (service.Deleting() && service.Has(api.BalancerFinalizer)) {
			return mendBalancer
		}
		return ""
	},
	fields: []spec.Field{spec.FieldBalancers, spec.FieldEndpoints, spec.FieldMinEndpoints},
	summarise: func(s *State, key *api.Key, sum *Summary) {
		e := s.endpointsOf(key)
		sum.Endpoints, sum.MinEndpoints = e.ready, e.minReady
		for _, b := range s.Cloud.Balancers {
			if b.Service == key {
				sum.Balancers++
			}
		}
	},
}
