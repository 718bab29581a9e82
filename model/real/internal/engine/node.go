package engine

import (
	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/internal/node/kubelet"
	"example.com/simrun/model/internal/process"
	"example.com/simrun/model/real/internal/node"
	"example.com/simrun/scenarios/spec"
)

func (k *kubernetes) Kubelet(m *kubelet.Machine, p *process.Process) func() cluster.Kubelet {
	return k.fleet.Kubelet(m, p)
}

func nodeRefusal(s *spec.Scenario) error { return node.Refusal(s) }
