package main

import (
	"github.com/spf13/cobra"

	"example.com/simrun/cmd/simrun/internal/listing"
)

func (a app) list() *cobra.Command {
	f := flags{&cobra.Command{
		Use: "list", Short: "List the bundled scenarios",
		Args: noArguments, ValidArgsFunction: cobra.NoFileCompletions,
	}}
	output := f.output(jsonFormat)
	f.RunE = func(*cobra.Command, []string) error {
		catalog, err := listing.ReadCatalog()
		if err != nil {
			return a.stopped(err)
		}
		if *output == jsonFormat {
			return a.JSON(struct {
				stamp
				Scenarios listing.Catalog `json:"scenarios"`
			}{stamped(nil), catalog}, true)
		}
		catalog.Write(a.Out)
		return nil
	}
	return f.Command
}
