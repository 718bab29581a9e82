package engine

import (
	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/internal/node/kubelet"
	"example.com/simrun/model/internal/process"
	"example.com/simrun/scenarios/spec"
)

func (k *kubernetes) Kubelet(m *kubelet.Machine, _ *process.Process) func() cluster.Kubelet {
	return func() cluster.Kubelet { return kubelet.Start(m, false) }
}

func nodeRefusal(*spec.Scenario) error { return nil }
