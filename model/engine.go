package model

import (
	"context"
	"errors"

	"example.com/simrun/model/internal/child"
	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/scenarios/spec"
)

// Engine is what plays a scenario's components. The zero Engine is the models.
type Engine cluster.Sealed

// ErrRefused is wrapped by the error of an engine that cannot be used, or cannot play what
// it was given.
var ErrRefused = cluster.ErrRefused

// RealEngine is Kubernetes' own code. It makes each run in the program simrun-real, which
// it looks for in $SIMRUN_REAL, beside this program, and on the PATH. Read its scenarios
// with [spec.ForRealEngine], or it gets only those parts of manifests that the models use.
//
// With an error, the Engine can still check variants, but refuses every run.
func RealEngine() (Engine, error) {
	engine, err := child.Find()
	return Engine(cluster.Seal(engine)), err
}

// String is "model" or "real".
func (e Engine) String() string { return string(cluster.NameOf(e.open())) }

func (e Engine) open() cluster.Engine { return cluster.Sealed(e).Open() }

// CheckVariant says why the engine cannot play a variant's era or settings, or returns nil.
func (e Engine) CheckVariant(v spec.Variant) error {
	_, err := cluster.Bind(e.open(), v, nil)
	return err
}

// Check says why the engine cannot play some scenario's nodes or steps, or returns nil.
// [Run] finds the same out, but only once it reaches that scenario.
func (e Engine) Check(ctx context.Context, scenarios ...*spec.Scenario) error {
	if outside, ok := e.open().(cluster.Outside); ok {
		return outside.Check(ctx, scenarios...)
	}
	return nil
}

func refused(err error) bool { return errors.Is(err, ErrRefused) }
