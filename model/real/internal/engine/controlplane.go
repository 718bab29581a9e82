package engine

import (
	"example.com/simrun/model/internal/controller"
	"example.com/simrun/model/real/internal/controlplane"
	"example.com/simrun/scenarios/spec"
)

func (k *kubernetes) Controllers() []*controller.Definition { return controlplane.Definitions(k.world) }

func controlPlaneRefusal(s *spec.Scenario) error { return controlplane.Refusal(s) }
