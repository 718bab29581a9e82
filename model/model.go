// Package model runs scenarios on models of the kubelet and the control plane, or on
// Kubernetes' own code.
package model

import (
	"context"
	"io"

	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/internal/parallel"
	"example.com/simrun/model/internal/search/prove"
	"example.com/simrun/scenarios/spec"
)

// Options adjusts [Run]. No option but Budget and Engine changes a verdict or a digest.
type Options struct {
	// Jobs is how many runs go on at once. Zero means one for each processor.
	Jobs int
	// Record keeps a trace of each variant's described run, even one with no finding.
	Record bool
	// Diagnose looks for the single settings that would have prevented the findings.
	Diagnose bool
	// Budget is the most steps that one run may take. Zero picks a budget to suit
	// the scenario.
	Budget int64
	// Engine makes every run, those of diagnosis too.
	Engine Engine
	// Log, unless nil, receives the components' own logs of each variant's described
	// run. Only the real engine has any.
	Log io.Writer
}

// Run runs every variant of a scenario with each of its seeds, or in the ordering of
// its choices. If those no longer fit, it warns and searches for the ordering again.
// It fails only if ctx ends, the engine refuses ([ErrRefused]), or simrun itself goes wrong.
func Run(ctx context.Context, s *spec.Scenario, options Options) (*Result, error) {
	result := &Result{Name: s.Name, OK: true}
	for _, v := range s.Variants {
		r, err := runVariant(ctx, s, v, options)
		if err != nil {
			return nil, err
		}
		result.Variants, result.OK = append(result.Variants, r), result.OK && r.OK
	}
	return result, nil
}

func runVariant(ctx context.Context, s *spec.Scenario, v spec.Variant, options Options) (VariantResult, error) {
	bound, err := cluster.Bind(options.Engine.open(), v, nil)
	if err == nil && len(s.Choices) > 0 {
		err = options.Engine.Check(ctx, s)
	}
	if err != nil {
		return VariantResult{}, err
	}
	var fit prove.Fit
	if len(s.Choices) > 0 {
		subject := prove.Subject{Engine: bound.Engine, Scenario: s, Variant: v, Budget: options.Budget}
		err := parallel.Safely(func() { fit = subject.Refit(ctx) })
		if err != nil {
			return VariantResult{}, err
		}
		s = new(*s)
		s.Choices = fit.Choices
	}
	t := &series{scenario: s, variant: v, settings: v.Settings(), engine: bound.Engine, options: options}
	r, err := t.run(ctx)
	r.Engine, r.Kubernetes, r.Note = options.Engine.String(), bound.Kubernetes, bound.Caveat
	if fit.Warning != "" {
		r.Warnings = append(r.Warnings, fit.Warning)
	}
	if fit.Incomplete != "" {
		r.Incomplete, r.OK = fit.Incomplete, false
	}
	return r, err
}
