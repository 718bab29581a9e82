// Package batch runs the scenarios of one command line, and gathers their results.
package batch

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"example.com/simrun/cmd/simrun/internal/input"
	"example.com/simrun/model"
	"example.com/simrun/model/present"
	"example.com/simrun/report"
	"example.com/simrun/scenarios/spec"
)

// Batch is some scenarios, and the way to run them.
type Batch struct {
	// inputs is parallel to Selected, and so is positions, which says where each variant
	// stood before any was skipped.
	inputs    []input.Input
	positions [][]int
	selection input.Selection
	options   model.Options
	// Selected holds each input with the selection applied, and only the variants that
	// the engine can play. An input with none is left out.
	Selected []*spec.Scenario
	Skipped  []Skip
	// Results follows Selected as far as the batch got. The last may lack variants.
	Results []*model.Result
}

// Skip is a variant that the engine cannot play.
type Skip struct {
	Scenario string `json:"scenario"`
	Variant  string `json:"variant"`
	Reason   string `json:"reason"`
}

// New applies the selection to every input.
func New(inputs []input.Input, selection input.Selection, options model.Options) (*Batch, error) {
	b := &Batch{selection: selection, options: options, Results: []*model.Result{}}
	var problems []error
	for _, in := range inputs {
		s, err := selection.Apply(in.Scenario)
		problems = append(problems, err)
		if err == nil {
			b.add(in, s)
		}
	}
	return b, errors.Join(problems...)
}

func (b *Batch) add(in input.Input, selected *spec.Scenario) {
	var playable []spec.Variant
	var positions []int
	for i, v := range selected.Variants {
		err := b.options.Engine.CheckVariant(v)
		if err != nil {
			b.Skipped = append(b.Skipped, Skip{selected.Name, v.Name, err.Error()})
			continue
		}
		playable, positions = append(playable, v), append(positions, i)
	}
	selected.Variants = playable
	if len(playable) > 0 {
		b.inputs, b.positions, b.Selected = append(b.inputs, in), append(b.positions, positions), append(b.Selected, selected)
	}
}

// Variants is how many variants there are to run.
func (b *Batch) Variants() (n int) {
	for _, s := range b.Selected {
		n += len(s.Variants)
	}
	return n
}

// Run runs one variant after another, so that an error leaves the earlier results.
// It calls done with the number finished. log is as in [model.Options].
func (b *Batch) Run(ctx context.Context, log io.Writer, done func(variants int)) error {
	b.options.Log = log
	finished := 0
	for _, s := range b.Selected {
		result := &model.Result{Name: s.Name, OK: true}
		b.Results = append(b.Results, result)
		for _, v := range s.Variants {
			r, err := b.runVariant(ctx, *s, v)
			result.Variants, result.OK = append(result.Variants, r), result.OK && r.OK
			if err != nil {
				return err
			}
			finished++
			done(finished)
		}
	}
	return nil
}

// runVariant gives a result with no verdict along with any error.
func (b *Batch) runVariant(ctx context.Context, s spec.Scenario, v spec.Variant) (model.VariantResult, error) {
	s.Variants = []spec.Variant{v}
	result, err := model.Run(ctx, &s, b.options)
	if err == nil {
		return result.Variants[0], nil
	}
	r := model.VariantResult{
		Name: v.Name, Era: v.Era, Engine: b.options.Engine.String(), Kubernetes: string(cmp.Or(v.Era.Release(), v.Era)),
		Seed: s.Seed, Expected: append([]spec.Invariant{}, v.Violates...), Incomplete: "internal error",
		Violated: map[spec.Invariant]int{}, Findings: []model.Finding{}, Objects: map[string]model.Summary{}, Warnings: []string{},
	}
	if ctx.Err() != nil {
		r.Incomplete = "interrupted"
	}
	return r, err
}

// OK reports whether every variant ran as expected.
func (b *Batch) OK() bool {
	return !slices.ContainsFunc(b.Results, func(r *model.Result) bool { return !r.OK })
}

// Undecided reports whether some variant reached no verdict.
func (b *Batch) Undecided() bool {
	return slices.ContainsFunc(b.Results, func(r *model.Result) bool {
		return slices.ContainsFunc(r.Variants, func(v model.VariantResult) bool { return v.Incomplete != "" })
	})
}

// Stacks lists what the engine printed each time that it broke down.
func (b *Batch) Stacks() (all []string) {
	for _, r := range b.Results {
		for _, v := range r.Variants {
			if v.Stacks != "" {
				all = append(all, v.Stacks)
			}
		}
	}
	return all
}

// Report sets out the results. Only a report for a file has each scenario's text
// and notes, as the notes have been on the terminal already.
func (b *Batch) Report(options report.Options, forFile bool) report.Report {
	out := report.Report{Options: options}
	for _, skip := range b.Skipped {
		out.Skipped = append(out.Skipped, report.Skip(skip))
	}
	for i, result := range b.Results {
		s := report.Scenario{Name: result.Name, Description: b.inputs[i].Description}
		if forFile {
			s.Source, s.Notes = b.inputs[i].Source(), b.inputs[i].Notes
		}
		for variant, v := range result.Variants {
			s.Variants = append(s.Variants, b.present(b.inputs[i], b.positions[i][variant], v))
		}
		out.Scenarios = append(out.Scenarios, s)
	}
	return out
}

// present gives a variant the command that replays it or, if its input cannot be read twice,
// the flags of that command.
func (b *Batch) present(in input.Input, variant int, r model.VariantResult) report.Variant {
	flags := b.replayFlags(in, variant, r)
	switch {
	case r.Runs == 0:
		return present.Variant(r, nil)
	case in.Arg != input.Stdin:
		return present.Variant(r, append([]string{"simrun", "run", in.Arg}, flags...))
	case len(r.Findings) > 0:
		r.Note = strings.TrimPrefix(r.Note+"; the same input with "+report.Command(flags...)+" replays this run", "; ")
	}
	return present.Variant(r, nil)
}

func (b *Batch) replayFlags(in input.Input, variant int, r model.VariantResult) []string {
	argv := b.selection.Replay(in.Scenario, variant, r.Seed).Flags()
	if b.options.Budget > 0 {
		argv = append(argv, "--budget", strconv.FormatInt(b.options.Budget, 10))
	}
	return argv
}
