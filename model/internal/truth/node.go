package truth

import (
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

var nodeKind = kind{
	fields: []spec.Field{spec.FieldReady, spec.FieldPods},
	summarise: func(s *State, key *api.Key, sum *Summary) {
		node := api.As[*api.Node](s.Store.Get(key))
		// A kubelet with no API source posts no status: its Node is only a stand-in.
		machine := s.Node(key.Name)
		sum.NodeReady = node != nil && node.Ready() && (machine == nil || machine.HearsAPI)
		for _, pod := range s.Store.PodsOn(key.Name).List().Items {
			sum.Pods += number(!api.As[*api.Pod](pod).Status.Phase.Terminal())
		}
	},
}
