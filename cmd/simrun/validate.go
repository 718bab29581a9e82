package main

import (
	"github.com/spf13/cobra"

	"example.com/simrun/cmd/simrun/internal/input"
	"example.com/simrun/cmd/simrun/internal/listing"
	"example.com/simrun/scenarios/spec"
)

func (a app) validate() *cobra.Command {
	var selection input.Selection
	var verbose bool
	f := flags{&cobra.Command{
		Use: "validate FILE...", Short: "Check scenarios or manifests without running them",
		Args: needsScenario, ValidArgsFunction: completeScenario,
		RunE: func(cmd *cobra.Command, args []string) error {
			reader := a.reader(cmd, selection)
			if verbose {
				reader.Options = append(reader.Options, spec.FullNotes())
			}
			inputs, err := reader.All(args)
			for _, in := range inputs {
				a.introduce(in.Scenario, input.Selection{}, len(inputs) > 1)
				listing.Valid(a.Out, in.Scenario)
			}
			return err
		},
	}}
	f.engine(&selection)
	f.Flags().Lookup("engine").Usage = "read them as `ENGINE` does: model (default) or real"
	f.Flags().BoolVarP(&verbose, "verbose", "v", false, "list everything that is skipped in manifests")
	return f.Command
}
