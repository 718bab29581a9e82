package main

import (
	"github.com/spf13/cobra"

	"example.com/simrun/cmd/simrun/internal/listing"
	"example.com/simrun/scenarios/spec"
)

func (a app) settings() *cobra.Command {
	f := flags{&cobra.Command{
		Use: "settings", Short: "List the settings, their values and the eras",
		Args: noArguments, ValidArgsFunction: cobra.NoFileCompletions,
	}}
	era := spec.Modern
	f.era(&era)
	output := f.output(jsonFormat)
	f.RunE = func(*cobra.Command, []string) error {
		settings := listing.SettingsOf(era)
		if *output == jsonFormat {
			return a.JSON(struct {
				stamp
				listing.Settings
			}{stamped(nil), settings}, true)
		}
		settings.Write(a.Out)
		return nil
	}
	return f.Command
}
