package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"example.com/simrun/cmd/simrun/internal/findings"
	"example.com/simrun/cmd/simrun/internal/listing"
	"example.com/simrun/cmd/simrun/internal/shard"
	"example.com/simrun/model/explore"
	"example.com/simrun/scenarios/spec"
)

type exploreCommand struct {
	app
	search   searchFlags
	output   searchOutput
	jobs     int
	shard    explore.Shard
	exitZero bool
	confirm  bool
}

func (a app) explore() *cobra.Command {
	c := &exploreCommand{app: a}
	f := flags{&cobra.Command{
		Use:   "explore [FILE...]",
		Short: "Search for violations, and shrink each to a small scenario",
		Long: `Search for violations, and shrink each to a small scenario.

With no FILE, it generates clusters, workloads and faults. With a scenario, or with
manifests that together make one cluster, it adds faults to that. Ctrl-C prints what
has been found so far.`,
		Example: `  simrun explore --era before-2994
  simrun explore app.yaml --for 1m --out findings --report findings.html`,
		ValidArgsFunction: completeScenario, RunE: c.run,
	}}
	c.search.declare(f)
	c.output.declare(f)
	f.jobs(&c.jobs)
	f.value("shard", "make only part `I/N` of the runs, with I from 0, and print JSON for merge", c.parseShard)
	f.Flags().BoolVar(&c.exitZero, "exit-zero", false, "exit 0 if the search finishes, whatever it finds")
	f.Flags().BoolVar(&c.confirm, "confirm", false, "replay each finding on the real engine, and say whether it happens there too")
	return f.Command
}

func (c *exploreCommand) parseShard(text string) error {
	index, count, _ := strings.Cut(text, "/")
	var indexErr, countErr error
	c.shard.Count, countErr = parseCount(count, 1, math.MaxInt32)
	c.shard.Index, indexErr = parseCount(index, 0, c.shard.Count-1)
	if errors.Join(indexErr, countErr) != nil {
		return errors.New("expected I/N with I from 0 to N-1, such as 0/4")
	}
	return nil
}

func (c *exploreCommand) run(cmd *cobra.Command, args []string) (err error) {
	var s *spec.Scenario
	if len(args) > 0 {
		if s, err = c.subject(cmd, args, c.search.selection); err != nil {
			return err
		}
	}
	options, err := c.search.options(s)
	if err != nil {
		return err
	}
	options.Engine, err = c.search.selection.Engine()
	if err != nil {
		return err
	}
	if err := errors.Join(c.checkConfirm(), findings.Prepare(c.output.folder)); err != nil {
		return err
	}
	result, notes := shard.Result{Version: version}, []string(nil)
	if s != nil {
		result.Name, notes = s.Name, s.Notes
	}
	if s != nil && len(s.Variants) > 1 {
		c.Note(fmt.Sprintf("searching the era %s, not the file's variants; --variant or --era picks another", options.Variant.Era))
	}
	if c.shard.Count > 0 && !cmd.Flags().Changed("output") {
		*c.output.format = jsonFormat
	}
	var workErr error
	if result.Result, workErr = c.work(options); result.Result == nil {
		return c.stopped(workErr)
	}
	result.Partial = workErr != nil
	switch err := c.output.deliver(c.app, result, notes); {
	case err != nil:
		return err
	case workErr != nil:
		return c.stopped(workErr)
	case c.exitZero:
		return nil
	}
	return searchStatus(result.Result)
}

func (c *exploreCommand) work(o explore.Options) (*explore.Result, error) {
	ctx, stop := interruptible()
	defer stop()
	if o.Runs == 0 && o.For == 0 {
		o.Runs = explore.DefaultRuns(o.Engine)
	}
	bar := c.Progress("searching", o.Runs/max(c.shard.Count, 1), o.For)
	defer bar.Stop()
	o.Jobs, o.Shard = c.jobs, c.shard
	o.Progress = func(runs, found int) { bar.Set(runs, listing.Count(runs, "run")+", "+listing.Count(found, "finding")) }
	result, err := explore.Search(ctx, o)
	if err == nil && c.confirm {
		bar.Set(o.Runs, "confirming "+listing.Count(len(result.Findings), "finding"))
		err = explore.Confirm(ctx, result.Findings, c.jobs)
	}
	return result, err
}

// checkConfirm refuses --confirm before the search, if it could not be done after.
func (c *exploreCommand) checkConfirm() error {
	switch {
	case !c.confirm:
		return nil
	case c.search.selection.Real:
		return errors.New("--confirm replays the models' findings on the real engine; leave out --engine real")
	}
	return explore.Confirm(context.Background(), nil, c.jobs)
}
