package cluster

import (
	"context"

	"example.com/simrun/scenarios/spec"
)

// Engine plays scenarios. Running, diagnosis, search and shrinking make every run
// through the one that they are given.
type Engine interface {
	// Play runs a scenario once. It never returns nil: a run that could not be made
	// has an Err. Calls overlap unless the caller was asked for one job.
	Play(ctx context.Context, s *spec.Scenario, o Options) *Outcome
}

// Models is the Engine of the modelled components alone.
type Models struct{}

// Play implements [Engine].
func (Models) Play(ctx context.Context, s *spec.Scenario, o Options) *Outcome { return Play(ctx, s, o) }

// Sealed holds an Engine out of users' reach, so that the public options can carry
// one without making a promise of it. The zero Sealed holds Models.
type Sealed struct{ engine Engine }

// Seal wraps an Engine, whose type must be comparable, as those options are.
func Seal(e Engine) Sealed { return Sealed{e} }

// Open returns the Engine.
func (s Sealed) Open() Engine {
	if s.engine == nil {
		return Models{}
	}
	return s.engine
}
