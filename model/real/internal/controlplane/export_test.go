package controlplane

import (
	"context"

	"example.com/simrun/model/real/internal/world"
	"example.com/simrun/scenarios/spec"
)

// OnFirstStart has fn told of the world as the first component is constructed.
func OnFirstStart(fn func(*world.World)) {
	for _, c := range components {
		build := c.build
		c.build = func(ctx context.Context, l *life) (runner, error) {
			fn(l.plane.World)
			fn = func(*world.World) {}
			return build(ctx, l)
		}
	}
}

// Processes lists those that a scenario starts, less the modelled service controller.
func Processes(s *spec.Scenario) []string { return surveyOf(s).processes() }

// Isolates reports whether a controller has a private informer for a resource.
func Isolates(s *spec.Scenario, process string, resource spec.Resource) bool {
	return surveyOf(s).isolates(process, resource)
}
