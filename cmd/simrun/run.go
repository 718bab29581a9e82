package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/simrun/cmd/simrun/internal/batch"
	"example.com/simrun/cmd/simrun/internal/input"
	"example.com/simrun/model"
	"example.com/simrun/report"
	"example.com/simrun/scenarios/spec"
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
		Args: cobra.MinimumNArgs(1), RunE: c.run,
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
	inputs, err := c.reader(cmd).All(args)
	if err != nil {
		return err
	}
	files := slices.Concat(c.reports, c.traces)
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
	bar := c.Progress("running", b.Variants())
	runErr := b.Run(ctx, func(done int) { bar.Set(done, fmt.Sprintf("%d of %d variants", done, b.Variants())) })
	bar.Stop()

	if err := c.print(b, runErr != nil); err != nil {
		return err
	}
	if runErr != nil {
		return c.stopped(runErr)
	}
	for _, path := range files {
		if err := b.Report(c.look, true).Save(path); err != nil {
			return err
		}
	}
	switch {
	case b.Undecided():
		return noVerdict
	case !b.OK():
		return unexpected
	}
	return nil
}

func (c *runCommand) print(b *batch.Batch, partial bool) error {
	switch *c.output {
	case jsonFormat:
		return c.JSON(struct {
			Version   string          `json:"version"`
			OK        bool            `json:"ok"`
			Partial   bool            `json:"partial,omitempty"`
			Scenarios []*model.Result `json:"scenarios"`
		}{version, b.OK(), partial, b.Results}, true)
	case junitFormat:
		return b.Report(c.look, false).Write(c.Out, report.JUnit)
	default:
		return b.Report(report.Options{Colour: c.Colour()}, false).Write(c.Out, report.Text)
	}
}

// introduce says what the user should know of a selected scenario before its results.
func (a app) introduce(s *spec.Scenario, selection input.Selection, named bool) {
	prefix := ""
	if named {
		prefix = s.Name + ": "
	}
	for _, note := range s.Notes {
		a.Note(prefix + note)
	}
	if masks := selection.Masked(s.Variants[0]); selection.Era != "" && len(masks) > 0 {
		a.Warn(fmt.Sprintf("%sthe file sets %s, which overrides --era %s; --set overrides both", prefix, strings.Join(masks, " and "), selection.Era))
	}
}
