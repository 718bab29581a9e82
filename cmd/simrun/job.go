package main

import (
	"context"
	"errors"

	"example.com/simrun/model/explore"

	"github.com/spf13/cobra"

	"example.com/simrun/cmd/simrun/internal/job"
	"example.com/simrun/scenarios/spec"
)

type jobCommand struct {
	app
	search searchFlags
	job    job.Search
}

func (a app) job() *cobra.Command {
	c := &jobCommand{app: a}
	f := flags{&cobra.Command{
		Use:   "job [FILE...] --image IMAGE --shards N",
		Short: "Print a Kubernetes Indexed Job that spreads a search over pods",
		Long: `Print a Kubernetes Indexed Job that spreads a search over pods, and a ConfigMap
that holds the scenario. Each pod runs one shard of simrun explore, and prints its
result for simrun merge. Nothing is sent to a cluster.`,
		Example:           "  simrun job app.yaml --image registry.example.com/simrun:" + version + " --shards 20 --runs 1000000 | kubectl create -f -",
		ValidArgsFunction: completeScenario, RunE: c.run,
	}}
	f.Flags().StringVar(&c.job.Image, "image", "", "run this `IMAGE`, built from simrun's Dockerfile, with --target real for that engine")
	f.count(&c.job.Shards, "shards", 1, job.MaxShards, "split the search into `N` pods")
	f.count(&c.job.Parallelism, "parallelism", 1, job.MaxShards, "run at most `N` pods at once (default all)")
	f.count(&c.job.CPUs, "jobs", 1, maxJobs, "ask for `N` processors for each pod, and use them (default 1)")
	f.Flags().StringVar(&c.job.Name, "name", "", "the Job's `NAME` (default one made from the search)")
	f.Flags().StringVarP(&c.job.Namespace, "namespace", "n", "", "the Job's `NAMESPACE` (default kubectl's)")
	c.search.declare(f)
	return f.Command
}

func (c *jobCommand) run(cmd *cobra.Command, args []string) error {
	if c.job.Image == "" || c.job.Shards == 0 {
		return usageError(cmd, errors.New("a Job needs --image and --shards"))
	}
	var selected *spec.Scenario
	if len(args) > 0 {
		in, err := c.reader(cmd, c.search.selection).One(args)
		if err != nil {
			return err
		}
		if selected, err = c.choose(in, c.search.selection); err != nil {
			return err
		}
		c.job.Scenario = spec.Marshal(in.Scenario)
	}
	options, err := c.search.options(selected)
	if err == nil {
		err = c.check(cmd.Context(), options)
	}
	if err != nil {
		return err
	}
	c.job.Flags, c.job.Real = c.search.words(), c.search.selection.Real
	manifests, err := c.job.Manifests()
	if err == nil {
		_, err = c.Out.Write(manifests)
	}
	return err
}

// check refuses a search that every shard would. The real engine need be only in the image.
func (c *jobCommand) check(ctx context.Context, o explore.Options) error {
	engine, missing := c.search.selection.Engine()
	err := engine.CheckVariant(o.Variant)
	switch {
	case err != nil || o.Base == nil:
		return err
	case missing != nil:
		c.Warn("simrun-real is not installed here, so the scenario was not checked against it")
		return nil
	}
	seeded := *o.Base
	seeded.Choices = nil
	return engine.Check(ctx, &seeded)
}
