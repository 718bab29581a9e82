package main

import (
	"github.com/spf13/cobra"

	"example.com/simrun/cmd/simrun/internal/console"
	"example.com/simrun/cmd/simrun/internal/findings"
	"example.com/simrun/cmd/simrun/internal/input"
	"example.com/simrun/cmd/simrun/internal/shard"
)

func (a app) merge() *cobra.Command {
	f := flags{&cobra.Command{
		Use:   "merge FILE...",
		Short: "Join the results of a search's shards",
		Long: `Join the results of a search's shards into what one machine would have printed.

FILE is a shard's JSON, the output of kubectl logs, a folder of either, or - for
standard input. A retried shard counts once, and a missing one is an error.`,
		Example: "  kubectl logs -l batch.kubernetes.io/job-name=nightly --tail=-1 | simrun merge - --out findings",
	}}
	var output searchOutput
	output.declare(f)
	f.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 && !console.IsTerminal(a.stdin) {
			args = []string{input.Stdin}
		}
		if err := needs("the shards' results, or - for standard input")(cmd, args); err != nil {
			return err
		}
		if err := findings.Prepare(output.folder); err != nil {
			return err
		}
		result, err := shard.Reader{Stdin: a.stdin, Version: version, Warn: a.Warn}.Merge(args)
		if err != nil {
			return err
		}
		if err := output.deliver(a, result, nil); err != nil {
			return err
		}
		return searchStatus(result.Result)
	}
	return f.Command
}
