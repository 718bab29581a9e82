package main

import (
	"errors"
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"example.com/simrun/cmd/simrun/internal/findings"
	"example.com/simrun/cmd/simrun/internal/input"
	"example.com/simrun/cmd/simrun/internal/listing"
	"example.com/simrun/model/explore"
	"example.com/simrun/report"
	"example.com/simrun/scenarios/spec"
)

const (
	maxDelays      = 100
	proveOrderings = 500_000
)

type proveCommand struct {
	app
	selection input.Selection
	bounds    explore.Bounds
	output    *format
	folder    string
	reports   []string
}

func (a app) prove() *cobra.Command {
	c := &proveCommand{app: a, bounds: explore.Bounds{Delays: explore.DefaultDelays, MaxOrderings: proveOrderings}}
	f := flags{&cobra.Command{
		Use:   "prove FILE",
		Short: "Try every ordering within stated bounds",
		Long: `Try every ordering of a small scenario within stated bounds, and stop at the first
that violates. It exits 0 only if it has tried them all, and 3 if it gave up.`,
		Example: `  simrun prove split-first-batch --era before-23141 --out findings
  simrun prove split-first-batch --era after-23141`,
		Args: needsScenario, ValidArgsFunction: completeScenario, RunE: c.run,
	}}
	f.selection(&c.selection)
	f.modelsOnly("the orderings of real code cannot be listed; `simrun explore --engine real` samples them")
	f.count(&c.bounds.Delays, "delays", 0, maxDelays, "put off up to `N` steps in a run")
	f.count(&c.bounds.MaxOrderings, "max-orderings", 1, math.MaxInt32, "give up after `N` orderings")
	c.output = f.output(jsonFormat)
	f.out(&c.folder, "the finding")
	f.report(&c.reports, "a finding's timeline")
	return f.Command
}

func (c *proveCommand) run(cmd *cobra.Command, args []string) error {
	s, err := c.subject(cmd, args, c.selection)
	if err != nil {
		return err
	}
	if err := findings.Prepare(c.folder); err != nil {
		return err
	}
	v := c.variant(s, 0)

	ctx, stop := interruptible()
	defer stop()
	bar := c.Progress("trying orderings", 0, 0)
	proof, workErr := explore.Prove(ctx, s, v, c.bounds)
	bar.Stop()
	if proof == nil {
		return c.stopped(workErr)
	}

	switch err := errors.Join(findings.Save(c.folder, proof.Findings), c.print(s.Name, v, proof, workErr)); {
	case err != nil:
		return err
	case workErr != nil:
		return c.stopped(workErr)
	case len(proof.Findings) > 0:
		return unexpected
	case !proof.Complete:
		return noVerdict
	}
	return nil
}

func (c *proveCommand) print(name string, v spec.Variant, proof *explore.Proof, workErr error) (err error) {
	text := *c.output == textFormat
	if !text {
		err = c.JSON(struct {
			stamp
			Name string   `json:"name"`
			Era  spec.Era `json:"era"`
			*explore.Proof
		}{stamped(workErr), name, v.Era, proof}, true)
	}
	if len(proof.Findings) == 0 {
		if text {
			listing.Proof(c.Out, name, v, proof, workErr != nil)
		}
		if len(c.reports) > 0 {
			c.Note("there is no finding, so no report was written")
		}
		return err
	}
	found := proof.Findings[0]
	story := findings.Report(name, fmt.Sprintf("Ordering %d violates.", proof.Orderings), found, report.Options{Colour: c.Colour()})
	if text {
		err = story.Write(c.Out, report.Text)
		if found.File == "" {
			fmt.Fprintf(c.Out, "\n%s", found.Scenario)
		}
	}
	return errors.Join(err, saveAll(c.reports, story.Save))
}
