package controlplane

import (
	"context"

	"example.com/simrun/model/real/internal/world"
	"example.com/simrun/scenarios/spec"
)

// OnFirstStart has fn called, on a goroutine of its own process, as the first component
// whose process matches is first constructed.
func OnFirstStart(process spec.Pattern, fn func(*world.World)) {
	for _, c := range components {
		build := c.build
		c.build = func(ctx context.Context, l *life) (runner, error) {
			if process.Match(c.process) {
				process = ""
				fn(l.plane.World)
			}
			return build(ctx, l)
		}
	}
}

// Processes lists those that a scenario starts, less the modelled service controller.
func Processes(s *spec.Scenario) []string { return surveyOf(s).processes() }

// MayBreakPausedWatch is what a warning rests on.
var MayBreakPausedWatch = mayBreakPausedWatch
