package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/simrun/cmd/simrun/internal/input"
	"example.com/simrun/cmd/simrun/internal/listing"
	"example.com/simrun/model/explore"
	"example.com/simrun/scenarios/spec"
)

type historyCommand struct {
	app
	selection input.Selection
	options   explore.HistoryOptions
	output    *format
}

func (a app) history() *cobra.Command {
	c := &historyCommand{app: a}
	f := flags{&cobra.Command{
		Use:     "history FILE",
		Short:   "Give the verdict in every era, and the upstream changes at which it flips",
		Example: "  simrun history split-first-batch --runs 200",
		Args:    needsScenario, ValidArgsFunction: completeScenario, RunE: c.run,
	}}
	f.seeds(&c.selection, "run each era with `N` seeds (default the file's)")
	f.settings(&c.selection)
	f.modelsOnly("the real engine plays only the last few releases; run each with --era")
	f.jobs(&c.options.Jobs)
	f.budget(&c.options.Budget)
	c.output = f.output(jsonFormat)
	return f.Command
}

func (c *historyCommand) run(cmd *cobra.Command, args []string) error {
	s, err := c.subject(cmd, args, c.selection)
	if err != nil {
		return err
	}
	v := base(s, c.selection)
	if pinned := c.selection.Pinned(v); len(pinned) > 0 {
		c.Warn("the file sets " + strings.Join(pinned, " and ") + ", which holds in every era")
	}

	ctx, stop := interruptible()
	defer stop()
	eras := len(spec.Eras())
	bar := c.Progress("running", eras, 0)
	c.options.Progress = func(done int) { bar.Set(done, fmt.Sprintf("%d of %d eras", done, eras)) }
	result, workErr := explore.History(ctx, s, v, c.options)
	bar.Stop()

	if *c.output == jsonFormat {
		err = c.JSON(struct {
			stamp
			Name string `json:"name"`
			*explore.HistoryResult
		}{stamped(workErr), s.Name, result}, true)
	} else {
		listing.History(c.Out, s.Name, result)
	}
	if listing.MayBeLuck(result) {
		c.Warn("a flip rests on very few violating runs, and may be luck; raise --runs")
	}
	switch {
	case workErr != nil:
		return c.stopped(workErr)
	case slices.ContainsFunc(slices.Concat(result.Eras, result.Later), func(e explore.EraVerdict) bool { return e.Incomplete != "" }):
		return noVerdict
	}
	return err
}
