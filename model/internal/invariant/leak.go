package invariant

import (
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

// leak is no-leak.
type leak struct{}

func (leak) Attach(run *Run) {
	run.AtEnd(func(yield func(Finding) bool) {
		for _, b := range run.Cloud.Balancers {
			if run.Store.Owner(api.Owner{Key: b.Service, UID: b.UID}) == nil && !yield(Finding{
				Actor: spec.ServiceController, Object: b.Service.Path, Class: "a load balancer has no Service",
				Message: "at the end, the load balancer of the deleted " + b.Service.Path + " is still there",
			}) {
				return
			}
		}
	})
}
