package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"example.com/simrun/cmd/simrun/internal/batch"
	"example.com/simrun/cmd/simrun/internal/input"
	"example.com/simrun/model"
	"example.com/simrun/report"
)

type runCommand struct {
	app
	selection       input.Selection
	options         model.Options
	look            report.Options
	output          *format
	reports, traces []string
	log             string
}

func (a app) run() *cobra.Command {
	c := &runCommand{app: a, options: model.Options{Diagnose: true}}
	f := flags{&cobra.Command{
		Use:   "run FILE...",
		Short: "Run scenarios, and explain what breaks",
		Long: `Run scenarios, and explain what breaks.

FILE is a scenario, Kubernetes manifests, a folder of either, - for standard input,
or the name of a bundled scenario. With --era or --set, the file's variants and
violates are put aside: one variant runs, and any violation fails.`,
		Example: `  simrun restart-race
  simrun restart-race --era before-2994 --report timeline.html
  simrun restart-race --engine real --era latest --log kubelet.log
  simrun run scenarios/ -o junit > results.xml`,
		Args: needsScenario, ValidArgsFunction: completeScenario, RunE: c.run,
	}}
	f.seeds(&c.selection, "run each variant with `N` seeds (default the file's)")
	f.selection(&c.selection)
	f.engine(&c.selection)
	f.jobs(&c.options.Jobs)
	f.budget(&c.options.Budget)
	c.output = f.output(jsonFormat, junitFormat)
	f.report(&c.reports, "a timeline")
	f.files(&c.traces, "trace", "save every event as `FILE`: .jsonl, or .json for Perfetto", report.CheckTracePath)
	f.Flags().StringVar(&c.log, "log", "", "with --engine real, save the components' own logs as `FILE`")
	f.start(&c.look.Start)
	return f.Command
}

func (c *runCommand) run(cmd *cobra.Command, args []string) error {
	b, err := c.prepare(cmd, args)
	if err != nil {
		return err
	}
	ctx, stop := interruptible()
	defer stop()
	// A lone scenario's first run is check enough, unless an older log would be lost by then.
	if len(b.Selected) > 1 || c.log != "" {
		err = c.options.Engine.Check(ctx, b.Selected...)
	}
	if err != nil {
		return c.stopped(err)
	}
	var log io.Writer
	if c.log != "" {
		file, err := os.Create(c.log)
		if err != nil {
			return fmt.Errorf("cannot save the log: %w", err)
		}
		defer file.Close() //nolint:errcheck // nothing is buffered, and every write was checked
		log = file
	}
	bar := c.Progress("running", b.Variants(), 0)
	workErr := b.Run(ctx, log, func(done int) { bar.Set(done, fmt.Sprintf("%d of %d variants", done, b.Variants())) })
	bar.Stop()

	if errors.Is(workErr, model.ErrRefused) {
		return workErr
	}
	for _, stacks := range b.Stacks() {
		c.Error(errors.New(stacks))
	}
	err = c.print(b, workErr)
	if workErr != nil {
		return errors.Join(err, c.stopped(workErr))
	}
	err = errors.Join(err, saveAll(slices.Concat(c.reports, c.traces), func(path string) error { return b.Report(c.look, true).Save(path) }))
	if err != nil {
		return err
	}
	switch {
	case b.Undecided():
		return noVerdict
	case !b.OK():
		return unexpected
	}
	return nil
}

// prepare reads and checks everything, and says what the user should know beforehand.
func (c *runCommand) prepare(cmd *cobra.Command, args []string) (*batch.Batch, error) {
	inputs, err := c.reader(cmd, c.selection).All(args)
	err = errors.Join(err, c.checkLog(), c.protectLog(args, inputs))
	if err != nil {
		return nil, err
	}
	c.options.Record = len(c.reports)+len(c.traces) > 0
	c.options.Engine, err = c.selection.Engine()
	if err != nil {
		return nil, err
	}
	b, err := batch.New(inputs, c.selection, c.options)
	if err != nil {
		return nil, err
	}
	for _, s := range b.Selected {
		c.introduce(s, c.selection, len(inputs) > 1)
	}
	for _, skip := range b.Skipped {
		c.Note(report.Skip(skip).String())
	}
	if len(b.Selected) == 0 && len(b.Skipped) > 0 {
		return nil, errNothingLeft
	}
	return b, nil
}

func (c *runCommand) protectLog(args []string, inputs []input.Input) error {
	for _, in := range inputs {
		args = slices.Concat(args, in.Inputs)
	}
	return input.Protect(args, []string{c.log})
}

func (c *runCommand) checkLog() error {
	_, absent := os.Stat(c.log)
	samePath := func(path string) bool { return filepath.Clean(path) == filepath.Clean(c.log) }
	switch {
	case c.log == "":
		return nil
	case !c.selection.Real:
		return errors.New("--log needs --engine real: the models keep no log, but --trace saves their events")
	case absent == nil && input.HasExtension(c.log):
		// It is most likely a scenario that was meant as the next argument.
		return fmt.Errorf("cannot write %q: a log may not replace what could be an input", c.log)
	case slices.ContainsFunc(slices.Concat(c.reports, c.traces), samePath):
		return fmt.Errorf("cannot write %q: it is named for two outputs", c.log)
	}
	return nil
}

var errNothingLeft = errors.New("nothing is left to run; `--era latest` puts the file's variants aside, though not its own settings")

func (c *runCommand) print(b *batch.Batch, workErr error) error {
	switch *c.output {
	case jsonFormat:
		return c.JSON(struct {
			stamp
			OK        bool            `json:"ok"`
			Scenarios []*model.Result `json:"scenarios"`
			Skipped   []batch.Skip    `json:"skipped,omitempty"`
		}{stamped(workErr), b.OK(), b.Results, b.Skipped}, true)
	case junitFormat:
		return b.Report(c.look, false).Write(c.Out, report.JUnit)
	default:
		return b.Report(report.Options{Colour: c.Colour()}, false).Write(c.Out, report.Text)
	}
}
