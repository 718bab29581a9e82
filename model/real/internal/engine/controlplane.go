package engine

import (
	"example.com/simrun/model/internal/controller"
	"example.com/simrun/model/internal/controller/registry"
	"example.com/simrun/scenarios/spec"
)

func (k *kubernetes) Controllers() []*controller.Definition { return registry.All }

func controlPlaneRefusal(*spec.Scenario) error { return nil }
