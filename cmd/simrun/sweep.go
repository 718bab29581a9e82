package main

import (
	"errors"
	"fmt"
	"strconv"

	"example.com/simrun/model"
	"example.com/simrun/scenarios/spec"

	"github.com/spf13/cobra"

	"example.com/simrun/cmd/simrun/internal/input"
	"example.com/simrun/cmd/simrun/internal/listing"
	"example.com/simrun/cmd/simrun/internal/vary"
	"example.com/simrun/model/explore"
	"example.com/simrun/report"
)

const (
	sweepRuns, realSweepRuns = 100, 10
	maxPoints                = 1000
)

type sweepCommand struct {
	app
	selection input.Selection
	span      *vary.Range
	varied    string // the span as it was typed
	options   explore.SweepOptions
	output    *format
	reports   []string
}

func (a app) sweep() *cobra.Command {
	c := &sweepCommand{app: a}
	f := flags{&cobra.Command{
		Use:   "sweep FILE --vary KEY=FROM..TO",
		Short: "Give the share of runs that violate, as one duration varies",
		Long: `Give the share of runs that violate, as one duration varies.

KEY is a timing setting, such as network, or a step's at, for, after or by. Name the
step by its number from 1, as in steps[2].for, or by its verb, as in delay.for.`,
		Example: "  simrun sweep restart-race --set sourcesReady=unchecked --vary delay.for=0s..10s --report harm.svg",
		Args:    needsScenario, ValidArgsFunction: completeScenario, RunE: c.run,
	}}
	f.value("vary", "what to vary, as `KEY=FROM..TO`", func(text string) error {
		if c.span != nil {
			return errors.New("a sweep varies one thing; hold others with --set")
		}
		span, err := vary.ParseRange(text)
		c.span, c.varied = &span, text
		return err
	})
	f.count(&c.options.Points, "points", 2, maxPoints, "start with `N` evenly spaced values (default about ten round ones)")
	f.seeds(&c.selection, fmt.Sprintf("run each value with `N` seeds (default %d, or the file's if more; %d on the real engine)", sweepRuns, realSweepRuns))
	f.selection(&c.selection)
	f.engine(&c.selection)
	f.jobs(&c.options.Jobs)
	f.budget(&c.options.Budget)
	c.output = f.output(jsonFormat)
	f.report(&c.reports, "the curve")
	return f.Command
}

func (c *sweepCommand) run(cmd *cobra.Command, args []string) error {
	if c.span == nil {
		return usageError(cmd, errors.New("say what to vary, such as --vary delay.for=0s..30s"))
	}
	s, err := c.subject(cmd, args, c.selection)
	if err != nil {
		return err
	}
	c.options.Engine, err = c.playable(s, c.selection)
	if err != nil {
		return err
	}
	switch {
	case c.selection.Runs > 0:
	case c.selection.Real:
		s.Runs = realSweepRuns
	default:
		s.Runs = max(s.Runs, sweepRuns)
	}
	variant := c.variant(s, 0)
	knob, err := c.span.Find(s, variant)
	if err != nil {
		return err
	}

	ctx, stop := interruptible()
	defer stop()
	bar := c.Progress("sweeping", 0, 0)
	c.options.From, c.options.To, c.options.With = c.span.From, c.span.To, knob.With
	c.options.Progress = func(done int) { bar.Set(done, listing.Count(done, "value")+" tried") }
	result, workErr := explore.Sweep(ctx, c.options)
	bar.Stop()
	if errors.Is(workErr, model.ErrRefused) {
		return workErr
	}
	c.explainNoVerdict(result.NoVerdict)
	return c.print(s.Name, variant, c.replay(args), knob, result, workErr)
}

// replay is the command that repeats the sweep.
func (c *sweepCommand) replay(args []string) []string {
	argv := []string{"simrun", "sweep"}
	for _, arg := range args {
		if arg != input.Stdin {
			arg = input.PathArg(arg)
		}
		argv = append(argv, arg)
	}
	argv = append(argv, "--vary", c.varied)
	if c.options.Points > 0 {
		argv = append(argv, "--points", strconv.Itoa(c.options.Points))
	}
	if c.options.Budget > 0 {
		argv = append(argv, "--budget", strconv.FormatInt(c.options.Budget, 10))
	}
	return append(argv, c.selection.Flags()...)
}

func (c *sweepCommand) print(name string, variant spec.Variant, replay []string, knob vary.Knob, result *explore.SweepResult, workErr error) (err error) {
	curve, undecided := listing.Sweep(name, knob.Key, knob.Meaning, result)
	curve.Colour, curve.Era, curve.Replay = c.Colour(), string(variant.Era), replay
	for _, o := range variant.Overrides {
		curve.Settings = append(curve.Settings, o.String())
	}
	if *c.output == jsonFormat {
		err = c.JSON(struct {
			stamp
			Name    string `json:"name"`
			Key     string `json:"key"`
			Meaning string `json:"meaning"`
			*explore.SweepResult
		}{stamped(workErr), name, knob.Key, knob.Meaning, result}, true)
	} else {
		err = curve.Write(c.Out, report.Text)
	}
	if workErr != nil {
		return c.stopped(workErr)
	}
	if err = errors.Join(err, saveAll(c.reports, curve.Save)); err == nil && undecided > 0 {
		return noVerdict
	}
	return err
}
