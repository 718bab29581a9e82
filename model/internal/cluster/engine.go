package cluster

import (
	"context"

	"example.com/simrun/scenarios/spec"
)

// Runner runs a scenario once.
type Runner func(context.Context, *spec.Scenario, Options) *Outcome

type runnerKey struct{}

// WithRunner makes [Run] call r, which wraps [Play]. It is how the public entry
// points come to run users' operators without exporting a way to do so.
func WithRunner(ctx context.Context, r Runner) context.Context {
	return context.WithValue(ctx, runnerKey{}, r)
}

// Run is Play, or the context's Runner.
func Run(ctx context.Context, s *spec.Scenario, o Options) *Outcome {
	if r, ok := ctx.Value(runnerKey{}).(Runner); ok {
		return r(ctx, s, o)
	}
	return Play(ctx, s, o)
}
