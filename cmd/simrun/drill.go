package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/simrun/cmd/simrun/internal/findings"
	"example.com/simrun/cmd/simrun/internal/input"
	"example.com/simrun/model/drill"
	"example.com/simrun/report"
	"example.com/simrun/scenarios/spec"
)

type drillCommand struct {
	app
	selection input.Selection
	options   drill.Options
	look      report.Options
	output    *format
	folder    string
	reports   []string
}

func (a app) drill() *cobra.Command {
	c := &drillCommand{app: a}
	f := flags{&cobra.Command{
		Use:   "drill FILE...",
		Short: "Ask whether each workload keeps serving, and what to change if not",
		Long: `Ask whether each workload keeps serving, and what to change if not.
It puts the cluster that the manifests or the dump describe through what happens to every
cluster: rollouts, drains, restarts, and the loss of a node, a zone or the API server.`,
		Example: `  simrun drill app.yaml
  simrun drill manifests/ --drills rollout,drain --out failures --report drills.html`,
		Args: needs("manifests, a dump or a scenario"), ValidArgsFunction: completeScenario, RunE: c.run,
	}}
	names := words(drill.Names())
	f.value("drills", "carry out only the drills `A,B`: "+strings.Join(names, ", "), func(list string) error {
		for text := range strings.SplitSeq(list, ",") {
			name, err := drill.ParseName(text)
			if err != nil {
				return err
			}
			c.options.Drills = append(c.options.Drills, name)
		}
		return nil
	}, names...)
	f.seeds(&c.selection, "run each drill with `N` seeds, and report the worst (default 3, or 1 on the real engine)")
	f.era(&c.selection.Era)
	f.variantAndSet(&c.selection)
	f.engine(&c.selection)
	f.jobs(&c.options.Jobs)
	c.output = f.output(jsonFormat, junitFormat)
	f.out(&c.folder, "each failing row")
	f.report(&c.reports, "the table and each row's timeline")
	f.start(&c.look.Start)
	return f.Command
}

func (c *drillCommand) run(cmd *cobra.Command, args []string) error {
	s, err := c.subject(cmd, args, c.selection)
	if err != nil {
		return err
	}
	c.options.Engine, err = c.selection.Engine()
	err = errors.Join(err, findings.Prepare(c.folder))
	if err != nil {
		return err
	}
	result, workErr := c.work(s)
	if errors.Is(workErr, drill.ErrNothingToDrill) {
		return workErr
	}
	if result == nil {
		return c.stopped(workErr)
	}
	err = c.deliver(s, result, workErr)
	switch {
	case err != nil:
		return err
	case workErr != nil:
		return c.stopped(workErr)
	case slices.ContainsFunc(result.Rows, func(r drill.Row) bool { return !r.OK && r.Incomplete == "" }):
		return unexpected
	case !result.OK:
		return noVerdict
	}
	return nil
}

func (c *drillCommand) work(s *spec.Scenario) (*drill.Result, error) {
	ctx, stop := interruptible()
	defer stop()
	bar := c.Progress("drilling", 0, 0)
	defer bar.Stop()
	o := c.options
	o.Variant, o.Seed, o.Runs, o.Record = base(s, c.selection), s.Seed, c.selection.Runs, len(c.reports) > 0
	o.Progress = func(now drill.Name, done, total int) {
		bar.Set(done, fmt.Sprintf("%s, run %d of %d so far", now, done, total))
	}
	return drill.Run(ctx, s, o)
}

// deliver prints and saves a result. A file that cannot be written costs no other output.
func (c *drillCommand) deliver(s *spec.Scenario, result *drill.Result, workErr error) error {
	err := findings.SaveRows(c.folder, result.Rows)
	drills := findings.Drills(s.Name, result, workErr != nil)
	drills.Options = report.Options{Colour: c.Colour(), Start: c.look.Start}
	switch *c.output {
	case jsonFormat:
		err = errors.Join(err, c.JSON(struct {
			stamp
			*drill.Result
		}{stamped(workErr), result}, true))
	case junitFormat:
		err = errors.Join(err, drills.Write(c.Out, report.JUnit))
	default:
		err = errors.Join(err, drills.Write(c.Out, report.Text))
	}
	drills.Notes = slices.Concat(drills.Notes, s.Notes)
	return errors.Join(err, saveAll(c.reports, drills.Save))
}
