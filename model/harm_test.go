package model_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/simrun/model"
	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/simtest"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// An invariant that was not asked for is told of as it would have been, and changes no verdict.
func TestObservations(t *testing.T) {
	const twins = `images: {slow: {stop: 20s}}
pods: [{name: db, node: node-1, image: slow}]
steps:
  - {at: 10s, delete: pod/db}
  - {at: 11s, delete: pod/db, force: true}
  - {at: 12s, create: pod/db, node: node-1}
`
	observed := run(t, parse(t, header+twins), model.Options{}).Variants[0]
	asked := run(t, parse(t, header+twins+"checks: all"), model.Options{}).Variants[0]
	if !observed.OK || observed.Trace != nil || len(observed.Observations) != 1 || len(asked.Findings) != 1 || len(asked.Observations) != 0 {
		t.Fatalf("by default %+v\nwith every check %+v", observed, asked)
	}
	if got, want := observed.Observations[0], asked.Findings[0]; got.Message != want.Message || got.At != want.At || !slices.Equal(got.Causes, want.Causes) {
		t.Errorf("observed %+v, but found %+v", got, want)
	}
}

func TestObservingChangesNoRun(t *testing.T) {
	scenarios := simtest.Scenarios(simtest.Config{AllKinds: true, Faults: []string{"all"}})
	rapid.Check(t, func(rt *rapid.T) {
		s := scenarios.Draw(rt, "scenario")
		o := cluster.Options{Settings: s.Variants[0].Settings(), Checks: s.Variants[0].Checks, Chooser: sim.Seed(s.Seed)}
		plain := cluster.Play(rt.Context(), s, o)
		o.Observed = true
		observed := cluster.Play(rt.Context(), s, o)
		if plain.Digest != observed.Digest || plain.End != observed.End || plain.Steps != observed.Steps {
			rt.Fatalf("observing changes the run of\n%s", spec.Marshal(s))
		}
	})
}

func TestShortfalls(t *testing.T) {
	const images = "images: {bad: {ready: never}, flaky: {exits: 1s, exitCode: 1, ready: 5s}}\n"
	for _, c := range []struct{ text, want string }{
		{"deployments: [{name: web, replicas: 4}]\nsteps: [{at: 10s, set: deployment/web, image: v2}, {at: 1m, scale: deployment/web, replicas: 9}]", `^$`},
		{"steps: [{at: 10s, create: deployment/web, replicas: 4}, {at: 1m, delete: deployment/web, cascade: foreground}]", `^$`},
		{"steps: [{at: 10s, create: job/j, completions: 3}]", `^$`},
		{
			"deployments: [{name: web, replicas: 4, strategy: Recreate}]\nsteps: [{at: 10s, set: deployment/web, image: bad}]",
			`^deployment/web: 0 of 4 ready from 10[.\d]*s to the end; it is stuck on an image that never becomes ready$`,
		},
		{
			"deployments: [{name: web, replicas: 4}]\nsteps: [{at: 10s, set: deployment/web, image: bad}]",
			`^deployment/web: 3 of 4 ready from 10[.\d]*s to the end; its rollout is stuck on an image that never becomes ready$`,
		},
		{
			"nodes: [{name: n, cpu: 2}]\ndeployments: [{name: web, replicas: 2, cpu: 1}]\nsteps: [{at: 10s, set: deployment/web, image: v2}]",
			`^deployment/web: 2 of 2 ready from 0s to the end; its rollout is stuck on a pod that fits no node$`,
		},
		{
			"deployments: [{name: web, replicas: 4}]\nsteps: [{at: 10s, delete: pod, of: deployment/web, count: 3}]",
			`^deployment/web: as few as 1 of 4 ready from 10s to 1\d[.\d]*s$`,
		},
		{"steps: [{at: 10s, create: job/j, image: flaky, backoffLimit: 0, restartPolicy: Never}]\nduration: 2m", `^job/j: it has failed, with the reason BackoffLimitExceeded$`},
	} {
		v := run(t, parse(t, header+images+c.text), model.Options{}).Variants[0]
		if got := strings.Join(v.Shortfalls, "\n"); !v.OK || !regexp.MustCompile(c.want).MatchString(got) {
			t.Errorf("%s\ngives %q and %+v, want %s", c.text, got, v.Findings, c.want)
		}
	}
}
