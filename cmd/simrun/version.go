package main

import (
	"fmt"

	"github.com/spf13/cobra"
)

const (
	version     = "0.1.0"
	versionLine = "simrun " + version + "\n"
)

// stamp opens every JSON result.
type stamp struct {
	Version string `json:"version"`
	// Partial marks the results of work that was cut short.
	Partial bool `json:"partial,omitempty"`
}

func stamped(workErr error) stamp { return stamp{version, workErr != nil} }

func (a app) version() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print the version",
		Args: noArguments, ValidArgsFunction: cobra.NoFileCompletions,
		Run: func(*cobra.Command, []string) { fmt.Fprint(a.Out, versionLine) },
	}
}
