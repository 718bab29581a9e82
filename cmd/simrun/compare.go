package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/simrun/cmd/simrun/internal/findings"
	"example.com/simrun/cmd/simrun/internal/input"
	"example.com/simrun/cmd/simrun/internal/listing"
	"example.com/simrun/internal/suggest"
	"example.com/simrun/model/explore"
	"example.com/simrun/scenarios/spec"
)

// generatedRuns is how many scenarios compare makes up unless it is told.
const generatedRuns = 100

type compareCommand struct {
	app
	selection input.Selection
	options   explore.CompareOptions
	output    *format
	folder    string
	noShrink  bool
}

func (a app) compare() *cobra.Command {
	c := &compareCommand{app: a, selection: input.Selection{Real: true}}
	f := flags{&cobra.Command{
		Use:   "compare [FILE...]",
		Short: "Play scenarios on both engines, and show where they differ",
		Long: `Play scenarios on both engines, and show where they differ.
It compares verdicts, summaries, and each pod's starts, stops, grace and phases, on the
latest release unless --era is given. A real run must be among those that the models give.
With no FILE, it generates scenarios, and shrinks one for each kind of difference.`,
		Example: `  simrun compare restart-race
  simrun compare restart-race --set sourcesReady=unchecked
  simrun compare --shape node --runs 1000 --out differences`,
		ValidArgsFunction: completeScenario, RunE: c.run,
	}}
	f.seeds(&c.selection, fmt.Sprintf("make `N` real runs of each file (default the file's), or generate N scenarios (default %d)", generatedRuns))
	f.selection(&c.selection)
	names := words(explore.Shapes())
	f.value("shape", "generate only scenarios of the shapes `A,B`: "+strings.Join(names, ", "), func(list string) error {
		for name := range strings.SplitSeq(strings.ToLower(list), ",") {
			if !slices.Contains(names, name) {
				return suggest.Unknown("shape", name, names)
			}
			c.options.Shapes = append(c.options.Shapes, explore.Shape(name))
		}
		return nil
	}, names...)
	f.jobs(&c.options.Jobs)
	c.output = f.output(jsonFormat)
	f.out(&c.folder, "each generated cluster that differs")
	f.Flags().BoolVar(&c.noShrink, "no-shrink", false, "leave generated scenarios as they are")
	return f.Command
}

func (c *compareCommand) run(cmd *cobra.Command, args []string) error {
	err := c.prepare(cmd, args)
	if err != nil {
		return err
	}
	result, workErr := c.work()
	if result == nil {
		return c.stopped(workErr)
	}
	err = c.deliver(result, workErr)
	switch {
	case err != nil:
		return err
	case workErr != nil:
		return c.stopped(workErr)
	case slices.ContainsFunc(result.Scenarios, func(s explore.Compared) bool { return len(s.Differences) > 0 }):
		return unexpected
	case !result.OK:
		return noVerdict
	}
	return nil
}

func (c *compareCommand) prepare(cmd *cobra.Command, args []string) error {
	releases := spec.Releases()
	c.selection.Era = cmp.Or(c.selection.Era, releases[len(releases)-1])
	if len(args) == 0 {
		return c.prepareGenerated()
	}
	if len(c.options.Shapes) > 0 || c.folder != "" {
		return errors.New("--shape and --out are for generated scenarios; name no FILE")
	}
	inputs, err := c.reader(cmd, c.selection).All(args)
	if err != nil {
		return err
	}
	for _, in := range inputs {
		s, err := c.selection.Apply(in.Scenario)
		if err != nil {
			return err
		}
		c.introduce(s, c.selection, len(inputs) > 1)
		c.options.Scenarios = append(c.options.Scenarios, s)
	}
	return nil
}

func (c *compareCommand) prepareGenerated() error {
	if c.selection.Variant != "" {
		return errors.New("--variant needs a scenario")
	}
	o := &c.options
	o.Variant = c.selection.Adjust(spec.Variant{Checks: spec.KnownInvariants()})
	o.Variant.Name, o.Runs, o.Seed, o.Shrink = "default", cmp.Or(c.selection.Runs, generatedRuns), 1, !c.noShrink
	if c.selection.Seed != nil {
		o.Seed = *c.selection.Seed
	}
	return findings.Prepare(c.folder)
}

func (c *compareCommand) work() (*explore.Comparison, error) {
	ctx, stop := interruptible()
	defer stop()
	runs := c.options.Runs
	for _, s := range c.options.Scenarios {
		runs += s.Runs
	}
	bar := c.Progress("comparing", runs, 0)
	defer bar.Stop()
	c.options.Progress = func(done, differing int) {
		bar.Set(done, fmt.Sprintf("%s, %d differing", listing.Count(done, "real run"), differing))
	}
	return explore.Compare(ctx, c.options)
}

func (c *compareCommand) deliver(result *explore.Comparison, workErr error) (err error) {
	for i := range result.Scenarios {
		if s := &result.Scenarios[i]; s.Scenario != "" && err == nil {
			s.File, err = findings.SaveAs(c.folder, s.Name, s.Scenario)
		}
	}
	for _, note := range result.Notes {
		c.Note(note)
	}
	if *c.output == jsonFormat {
		return errors.Join(err, c.JSON(struct {
			stamp
			*explore.Comparison
		}{stamped(workErr), result}, true))
	}
	listing.Comparison(c.Out, result, len(c.options.Scenarios) == 0)
	return err
}
