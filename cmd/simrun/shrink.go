package main

import (
	"errors"
	"fmt"

	"example.com/simrun/model"

	"github.com/spf13/cobra"

	"example.com/simrun/cmd/simrun/internal/findings"
	"example.com/simrun/cmd/simrun/internal/input"
	"example.com/simrun/cmd/simrun/internal/listing"
	"example.com/simrun/model/explore"
	"example.com/simrun/report"
	"example.com/simrun/scenarios/spec"
)

type shrinkCommand struct {
	app
	selection input.Selection
	output    *format
	reports   []string
}

func (a app) shrink() *cobra.Command {
	c := &shrinkCommand{app: a}
	f := flags{&cobra.Command{
		Use:   "shrink FILE",
		Short: "Print the smallest scenario found that breaks the same invariant",
		Long: `Print the smallest scenario found that breaks the same invariant for the same reason.
It takes the first variant that breaks one, and exits 1 if none does.`,
		Example: "  simrun shrink restart-race > smallest.yaml",
		Args:    needsScenario, ValidArgsFunction: completeScenario, RunE: c.run,
	}}
	f.seeds(&c.selection, "look for a violation in at least `N` seeds (default the file's)")
	f.selection(&c.selection)
	f.engine(&c.selection)
	c.output = f.output(jsonFormat)
	f.report(&c.reports, "the result's timeline")
	return f.Command
}

func (c *shrinkCommand) run(cmd *cobra.Command, args []string) error {
	s, err := c.subject(cmd, args, c.selection)
	if err != nil {
		return err
	}
	engine, err := c.playable(s, c.selection)
	if err != nil {
		return err
	}
	found, workErr := c.work(engine, s)
	if found == nil && workErr == nil {
		c.Error(fmt.Errorf("nothing to shrink: no run of %s breaks an invariant; try more --runs, or `simrun explore`", s.Name))
		return unexpected
	}
	if found != nil {
		if found.Run.Note != "" {
			c.Note(found.Run.Note)
		}
		how := "shrunk"
		if workErr != nil {
			how = "not fully shrunk: got"
		}
		c.Note(fmt.Sprintf("%s from %s to %d", how, listing.Count(len(s.Steps), "step"), found.Steps))
		if err := errors.Join(c.print(found, workErr), saveAll(c.reports, findings.Report(s.Name, "", *found, report.Options{}).Save)); err != nil {
			return err
		}
	}
	if workErr != nil {
		return c.stopped(workErr)
	}
	return nil
}

func (c *shrinkCommand) work(engine model.Engine, s *spec.Scenario) (found *explore.Finding, err error) {
	ctx, stop := interruptible()
	defer stop()
	for i, v := range s.Variants {
		bar := c.Progress("shrinking", 0, 0)
		found, err = explore.ShrinkOn(ctx, engine, s, v)
		if bar.Stop(); found != nil || err != nil {
			c.variant(s, i)
			break
		}
	}
	return found, err
}

func (c *shrinkCommand) print(found *explore.Finding, workErr error) error {
	if *c.output == jsonFormat {
		return c.JSON(struct {
			stamp
			*explore.Finding
			Engine     string `json:"engine"`
			Kubernetes string `json:"kubernetes"`
		}{stamped(workErr), found, found.Run.Engine, found.Run.Kubernetes}, true)
	}
	_, err := fmt.Fprint(c.Out, found.Scenario)
	return err
}
