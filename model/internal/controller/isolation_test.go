package controller

import (
	"slices"
	"testing"

	"example.com/simrun/scenarios/spec"
)

func TestIsolated(t *testing.T) {
	for step, want := range map[string][]spec.Resource{
		"{at: 1s, delay: replicaset-controller/pods, for: 1s}":                                     {spec.Pods},
		"{at: 1s, drop: '*-controller/replicasets'}":                                               {spec.ReplicaSets},
		"{at: 1s, restart: replicaset-controller}":                                                 {spec.Pods, spec.ReplicaSets},
		"{at: 1s, fail: replicaset-controller, resource: pods}":                                    {spec.Pods},
		"{when: {event: informer.listed, object: replicaset-controller/pods}, restart: scheduler}": {spec.Pods},
		"{at: 1s, delay: controller-manager/pods, for: 1s}":                                        nil,
		"{at: 1s, delay: '*/pods', for: 1s}":                                                       nil,
		"{at: 1s, delay: deployment-controller/pods, for: 1s}":                                     nil,
		"{at: 1s, restart: controller-manager}":                                                    nil,
		"{at: 1s, pause: replicaset-controller/workers, for: 1s}":                                  nil,
		"{at: 1s, fail: replicaset-controller, verb: create}":                                      nil,
		"{when: {event: controller.decided, actor: replicaset-controller}, restart: scheduler}":    nil,
	} {
		s, err := spec.Parse("test", []byte("apiVersion: simrun/v1\nkind: Scenario\ndeployments: [web]\nsteps: ["+step+"]"))
		if err != nil {
			t.Fatal(err)
		}
		for _, resource := range []spec.Resource{spec.Pods, spec.ReplicaSets} {
			if got := Isolated(s, spec.ReplicaSetController, resource); got != slices.Contains(want, resource) {
				t.Errorf("%s: isolated for %s is %v", step, resource, got)
			}
		}
	}
}
