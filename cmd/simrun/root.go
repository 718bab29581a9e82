package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/simrun/cmd/simrun/internal/console"
	"example.com/simrun/cmd/simrun/internal/input"
	"example.com/simrun/internal/suggest"
	"example.com/simrun/scenarios"
)

// app is what the commands know of the world.
type app struct {
	console.Console
	stdin io.Reader
}

func (a app) execute(args []string) status {
	out := &console.Checked{Writer: a.Out}
	a.Out = out
	root := a.root()
	root.SetArgs(args)
	err := root.Execute()
	if errors.Is(out.Err, syscall.EPIPE) && (err == nil || errors.Is(err, out.Err) || errors.As(err, new(status))) {
		return unread
	}
	if out.Err != nil {
		return a.stopped(fmt.Errorf("cannot print the results: %w", out.Err))
	}
	if s, ok := errors.AsType[status](err); ok || err == nil {
		return s
	}
	a.Error(err)
	return badInput
}

// root is the run command, with every command below it.
func (a app) root() *cobra.Command {
	root := a.run()
	root.Use, root.Version = "simrun FILE...", version
	root.Long = `simrun is a deterministic simulator of races in Kubernetes. With no command, it runs
each FILE: a scenario, manifests, a folder, -, or the name of a bundled scenario.

Exit status: 0 as expected; 1 a verdict other than expected, or a finding; 2 bad input
or usage; 3 no verdict; 130 interrupted.`
	root.Example = `  simrun restart-race                      run a bundled scenario
  simrun list                              see the others
  simrun restart-race --report race.html   look at its timeline
  simrun restart-race --engine real        run it on Kubernetes' own code
  simrun drill app.yaml                    ask whether your workloads keep serving
  simrun explore app.yaml                  search your own manifests for races`
	root.Args = func(cmd *cobra.Command, args []string) error {
		if len(args)+cmd.Flags().NFlag() == 0 {
			return errors.New(cmd.Long + "\n\n" + cmd.UsageString())
		}
		return needsScenario(cmd, args)
	}
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetVersionTemplate(versionLine)
	root.SetOut(a.Out)
	root.SetErr(a.Err)
	root.SetFlagErrorFunc(flagError)

	cobra.EnableCommandSorting = false
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title})
		for _, cmd := range commands {
			cmd.GroupID = title
			root.AddCommand(cmd)
		}
	}
	group("Run:", a.run(), a.drill(), a.history(), a.sweep(), a.compare())
	group("Search:", a.explore(), a.shrink(), a.prove(), a.job(), a.merge())
	group("Look up:", a.list(), a.show(), a.validate(), a.schema(), a.settings(), a.version())
	root.InitDefaultCompletionCmd()
	refuseUnknownShells(root)
	return root
}

// refuseUnknownShells keeps a page of help from passing for a completion script.
func refuseUnknownShells(root *cobra.Command) {
	completion, _, _ := root.Find([]string{"completion"}) // it has just been added
	completion.Args = cobra.ArbitraryArgs
	completion.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return usageError(cmd, errors.New("name a shell: "+strings.Join(commandNames(cmd), ", ")))
		}
		return suggest.Unknown("shell", args[0], commandNames(cmd))
	}
}

func commandNames(parent *cobra.Command) (names []string) {
	for _, cmd := range parent.Commands() {
		names = append(names, cmd.Name())
	}
	return names
}

func (a app) reader(cmd *cobra.Command, selection input.Selection) input.Reader {
	return input.Reader{Stdin: a.stdin, Note: a.Note, Commands: commandNames(cmd), Options: selection.Reading(), Outputs: outputsOf(cmd)}
}

func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w\nusage: %s\nsee `%s --help`", err, cmd.UseLine(), cmd.CommandPath())
}

// flagError rewords the parser's errors, and adds the near miss.
func flagError(cmd *cobra.Command, err error) error {
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		return fmt.Errorf("--%s %q: %w", invalid.GetFlag().Name, invalid.GetValue(), invalid.Unwrap())
	}
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return usageError(cmd, err)
	}
	typed, _, _ := strings.Cut(unknown.GetSpecifiedShortnames(), "=")
	if typed == "" {
		typed = unknown.GetSpecifiedName()
	}
	// A mistyped command is taken for a file, and so its flags are the first thing amiss.
	_, absent := os.Stat(cmd.Flags().Arg(0))
	if near, ok := suggest.Nearest(cmd.Flags().Arg(0), commandNames(cmd)); ok && absent != nil {
		return fmt.Errorf("unknown command %q; did you mean %q?", cmd.Flags().Arg(0), near)
	}
	var names []string
	cmd.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, f.Name) })
	if near, ok := suggest.Nearest(typed, names); ok {
		return fmt.Errorf("%w; did you mean --%s?", err, near)
	}
	return usageError(cmd, err)
}

// needs refuses a command line with no argument.
func needs(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return usageError(cmd, errors.New("name "+what))
		}
		return nil
	}
}

var needsScenario = needs("a scenario: a file, or a bundled one such as restart-race")

func noArguments(cmd *cobra.Command, args []string) error {
	if len(args) > 0 {
		return usageError(cmd, fmt.Errorf("unexpected argument %q", args[0]))
	}
	return nil
}

// completeScenario offers bundled names; where none fits, the shell offers files.
func completeScenario(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	names := slices.DeleteFunc(scenarios.Names(), func(name string) bool { return typed == "" || !strings.HasPrefix(name, typed) })
	return names, cobra.ShellCompDirectiveDefault
}
