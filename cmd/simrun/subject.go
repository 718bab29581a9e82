package main

import (
	"fmt"
	"slices"
	"strings"

	"example.com/simrun/model"
	"example.com/simrun/report"

	"github.com/spf13/cobra"

	"example.com/simrun/cmd/simrun/internal/input"
	"example.com/simrun/scenarios/spec"
)

// subject reads the one scenario that a command is about, with the selection applied.
func (a app) subject(cmd *cobra.Command, args []string, selection input.Selection) (*spec.Scenario, error) {
	in, err := a.reader(cmd, selection).One(args)
	if err != nil {
		return nil, err
	}
	return a.choose(in, selection)
}

func (a app) choose(in input.Input, selection input.Selection) (*spec.Scenario, error) {
	s, err := selection.Apply(in.Scenario)
	if err == nil {
		a.introduce(s, selection, false)
	}
	return s, err
}

// introduce says what the user should know of a selected scenario before its results.
func (a app) introduce(s *spec.Scenario, selection input.Selection, named bool) {
	prefix := ""
	if named {
		prefix = s.Name + ": "
	}
	for _, note := range s.Notes {
		a.Note(prefix + note)
	}
	if len(s.Choices) > 0 && selection.Runs > 1 {
		a.Warn(prefix + "the file's choices fix one ordering, which runs in place of seeds; remove them to use --runs")
	}
	if masks := selection.Masked(s.Variants[0]); selection.Era != "" && len(masks) > 0 {
		a.Warn(fmt.Sprintf("%sthe file sets %s, which overrides --era %s; --set overrides both", prefix, strings.Join(masks, " and "), selection.Era))
	}
}

// playable finds the selected engine, and takes from s the variants that it cannot play.
func (a app) playable(s *spec.Scenario, selection input.Selection) (model.Engine, error) {
	engine, err := selection.Engine()
	if err != nil {
		return engine, err
	}
	s.Variants = slices.DeleteFunc(s.Variants, func(v spec.Variant) bool {
		err := engine.CheckVariant(v)
		if err != nil {
			a.Note(report.Skip{Scenario: s.Name, Variant: v.Name, Reason: err.Error()}.String())
		}
		return err != nil
	})
	if len(s.Variants) == 0 {
		return engine, errNothingLeft
	}
	return engine, nil
}

// variant is the selected scenario's variant at a position, announced if there were others.
func (a app) variant(s *spec.Scenario, i int) spec.Variant {
	if len(s.Variants) > 1 {
		a.Note(fmt.Sprintf("using the variant %q; --variant or --era picks another", s.Variants[i].Name))
	}
	return s.Variants[i]
}

// base is the selected scenario's only variant, or else its top level.
func base(s *spec.Scenario, selection input.Selection) spec.Variant {
	if len(s.Variants) == 1 {
		return s.Variants[0]
	}
	return selection.Adjust(s.Base)
}
