package cluster

import (
	"cmp"
	"context"
	"errors"
	"io"

	"example.com/simrun/scenarios/spec"
)

// Refusal is the error of an engine that cannot be used, or cannot play what it was given.
// Nothing was run, and the fault is not the engine's.
type Refusal string

// ErrRefused is what every Refusal wraps.
var ErrRefused = errors.New("the engine refused")

func (r Refusal) Error() string { return string(r) }

func (Refusal) Unwrap() error { return ErrRefused }

// Outside is an Engine whose components are not the models. It plays only some variants
// and scenarios, and only once it has been bound.
type Outside interface {
	Engine
	// Bind is [Bind] for this engine.
	Bind(v spec.Variant, log io.Writer) (Bound, error)
	// Check returns a [Refusal] unless it can play all of the scenarios.
	Check(ctx context.Context, scenarios ...*spec.Scenario) error
}

// Name is what --engine calls an engine.
type Name string

// The names of the engines.
const (
	Model Name = "model"
	Real  Name = "real"
)

// NameOf tells the engines apart.
func NameOf(e Engine) Name {
	if _, outside := e.(Outside); outside {
		return Real
	}
	return Model
}

// Bound is an engine that is ready to play one variant's release.
type Bound struct {
	// Engine may be bound again, to another variant.
	Engine Engine
	// Kubernetes is the release or, for an era that is named after a change, that name.
	Kubernetes string
	// Caveat, unless empty, says how what is played falls short of that release.
	Caveat string
	// Reader is the options with which the engine's scenarios are read.
	Reader []spec.Option
}

// Bind readies an engine for a variant, or returns a [Refusal]. Unless log is nil, it
// receives the components' own logs, and runs must not overlap.
func Bind(e Engine, v spec.Variant, log io.Writer) (Bound, error) {
	if outside, ok := e.(Outside); ok {
		return outside.Bind(v, log)
	}
	if log != nil {
		return Bound{}, Refusal("the models keep no log; only the real engine's components do")
	}
	return Bound{Engine: e, Kubernetes: string(cmp.Or(v.Era.Release(), v.Era))}, nil
}

// Breakdown is the error of a run whose engine hung, ran out of memory or died.
type Breakdown struct {
	Why string
	// Stacks is what the engine printed as it ended. It may be empty.
	Stacks string
}

func (b *Breakdown) Error() string { return b.Why }
