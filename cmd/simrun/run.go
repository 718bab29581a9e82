package main

import (
	"errors"
	"fmt"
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
  simrun run scenarios/ -o junit > results.xml`,
		Args: needsScenario, ValidArgsFunction: completeScenario, RunE: c.run,
	}}
	f.seeds(&c.selection, "run each variant with `N` seeds (default the file's)")
	f.selection(&c.selection)
	f.jobs(&c.options.Jobs)
	f.budget(&c.options.Budget)
	c.output = f.output(jsonFormat, junitFormat)
	f.report(&c.reports, "a timeline")
	f.files(&c.traces, "trace", "save every event as `FILE`: .jsonl, or .json for Perfetto", report.CheckTracePath)
	f.start(&c.look.Start)
	return f.Command
}

func (c *runCommand) run(cmd *cobra.Command, args []string) error {
	files := slices.Concat(c.reports, c.traces)
	inputs, err := c.reader(cmd).All(args)
	if err = errors.Join(err, input.Protect(args, files)); err != nil {
		return err
	}
	c.options.Record = len(files) > 0
	b, err := batch.New(inputs, c.selection, c.options)
	if err != nil {
		return err
	}
	for _, s := range b.Selected {
		c.introduce(s, c.selection, len(inputs) > 1)
	}

	ctx, stop := interruptible()
	defer stop()
	bar := c.Progress("running", b.Variants(), 0)
	workErr := b.Run(ctx, func(done int) { bar.Set(done, fmt.Sprintf("%d of %d variants", done, b.Variants())) })
	bar.Stop()

	if err := c.print(b, workErr); err != nil {
		return err
	}
	if workErr != nil {
		return c.stopped(workErr)
	}
	if err := saveAll(files, func(path string) error { return b.Report(c.look, true).Save(path) }); err != nil {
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

func (c *runCommand) print(b *batch.Batch, workErr error) error {
	switch *c.output {
	case jsonFormat:
		return c.JSON(struct {
			stamp
			OK        bool            `json:"ok"`
			Scenarios []*model.Result `json:"scenarios"`
		}{stamped(workErr), b.OK(), b.Results}, true)
	case junitFormat:
		return b.Report(c.look, false).Write(c.Out, report.JUnit)
	default:
		return b.Report(report.Options{Colour: c.Colour()}, false).Write(c.Out, report.Text)
	}
}
