// Package batch runs the scenarios of one command line, and gathers their results.
package batch

import (
	"context"
	"errors"
	"slices"
	"strconv"

	"example.com/simrun/cmd/simrun/internal/input"
	"example.com/simrun/model"
	"example.com/simrun/model/present"
	"example.com/simrun/report"
	"example.com/simrun/scenarios/spec"
)

// Batch is some scenarios, and the way to run them.
type Batch struct {
	inputs    []input.Input
	selection input.Selection
	options   model.Options
	// Selected holds each input with the selection applied.
	Selected []*spec.Scenario
	// Results follows Selected as far as the batch got. The last may lack variants.
	Results []*model.Result
}

// New applies the selection to every input.
func New(inputs []input.Input, selection input.Selection, options model.Options) (*Batch, error) {
	b := &Batch{inputs: inputs, selection: selection, options: options, Results: []*model.Result{}}
	var problems []error
	for _, in := range inputs {
		s, err := selection.Apply(in.Scenario)
		b.Selected, problems = append(b.Selected, s), append(problems, err)
	}
	return b, errors.Join(problems...)
}

// Variants is how many variants there are to run.
func (b *Batch) Variants() (n int) {
	for _, s := range b.Selected {
		n += len(s.Variants)
	}
	return n
}

// Run runs one variant after another, so that an error leaves the earlier results.
// It calls done with the number finished.
func (b *Batch) Run(ctx context.Context, done func(variants int)) error {
	finished := 0
	for _, s := range b.Selected {
		result := &model.Result{Name: s.Name, OK: true}
		for i := range s.Variants {
			one := *s
			one.Variants = s.Variants[i : i+1]
			r, err := model.Run(ctx, &one, b.options)
			if err != nil {
				result.OK = false
				return err
			}
			if i == 0 {
				b.Results = append(b.Results, result)
			}
			result.Variants, result.OK = append(result.Variants, r.Variants...), result.OK && r.OK
			finished++
			done(finished)
		}
	}
	return nil
}

// OK reports whether every variant ran, and as expected.
func (b *Batch) OK() bool {
	return len(b.Results) == len(b.Selected) && !slices.ContainsFunc(b.Results, func(r *model.Result) bool { return !r.OK })
}

// Undecided reports whether some variant reached no verdict.
func (b *Batch) Undecided() bool {
	return slices.ContainsFunc(b.Results, func(r *model.Result) bool {
		return slices.ContainsFunc(r.Variants, func(v model.VariantResult) bool { return v.Incomplete != "" })
	})
}

// Report sets out the results. Only a report for a file has each scenario's text
// and notes, as the notes have been on the terminal already.
func (b *Batch) Report(options report.Options, forFile bool) report.Report {
	out := report.Report{Options: options}
	for i, result := range b.Results {
		s := report.Scenario{Name: result.Name, Description: b.inputs[i].Description}
		if forFile {
			s.Source, s.Notes = b.inputs[i].Source(), b.inputs[i].Notes
		}
		for variant, v := range result.Variants {
			s.Variants = append(s.Variants, present.Variant(v, b.replay(b.inputs[i], variant, v.Seed)))
		}
		out.Scenarios = append(out.Scenarios, s)
	}
	return out
}

func (b *Batch) replay(in input.Input, variant int, seed uint64) []string {
	argv := append([]string{"simrun", "run", in.Arg}, b.selection.Replay(in.Scenario, variant, seed).Flags()...)
	if b.options.Budget > 0 {
		argv = append(argv, "--budget", strconv.FormatInt(b.options.Budget, 10))
	}
	return argv
}
