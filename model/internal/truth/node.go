package truth

import (
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

var nodeKind = kind{
	fields: []spec.Field{spec.FieldReady, spec.FieldPods},
	summarise: func(s *State, key *api.Key, sum *Summary) {
		node := api.As[*api.Node](s.Store.Get(key))
		sum.NodeReady = node != nil && node.Ready()
		for _, pod := range s.Store.PodsOn(key.Name).List().Items {
			sum.Pods += number(!api.As[*api.Pod](pod).Status.Phase.Terminal())
		}
	},
}
