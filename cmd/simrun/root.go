package main

import (
	"errors"
	"io"

	"github.com/spf13/cobra"

	"example.com/simrun/cmd/simrun/internal/console"
	"example.com/simrun/cmd/simrun/internal/input"
)

// app is what the commands know of the world.
type app struct {
	console.Console
	stdin io.Reader
}

func (a app) execute(args []string) status {
	root := a.root()
	root.SetArgs(args)
	err := root.Execute()
	if s, ok := errors.AsType[status](err); ok || err == nil {
		return s
	}
	a.Error(err)
	return badInput
}

func (a app) root() *cobra.Command {
	root := a.run()
	root.Use, root.Version = "simrun FILE...", version
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetOut(a.Out)
	root.SetErr(a.Err)
	root.AddCommand(a.run())
	return root
}

func (a app) reader(cmd *cobra.Command) input.Reader {
	r := input.Reader{Stdin: a.stdin, Note: a.Note}
	for _, sub := range cmd.Commands() {
		r.Commands = append(r.Commands, sub.Name())
	}
	return r
}
