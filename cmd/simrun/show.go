package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"example.com/simrun/internal/suggest"
	"example.com/simrun/scenarios"
)

func (a app) show() *cobra.Command {
	return &cobra.Command{
		Use: "show NAME", Short: "Print a bundled scenario's file",
		Example:           "  simrun show restart-race > mine.yaml",
		ValidArgsFunction: cobra.FixedCompletions(scenarios.Names(), cobra.ShellCompDirectiveNoFileComp),
		Args:              needs("a bundled scenario, such as restart-race"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := noArguments(cmd, args[1:]); err != nil {
				return err
			}
			text, ok := scenarios.Read(strings.TrimSuffix(args[0], ".yaml"))
			if !ok {
				return fmt.Errorf("there is no bundled scenario %q; %s", args[0], suggest.Hint(args[0], scenarios.Names(), "`simrun list` names them"))
			}
			_, err := a.Out.Write(text)
			return err
		},
	}
}
