package explore

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/internal/fault"
	"example.com/simrun/model/internal/search/shrink"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// group is the runs that failed for one reason. Several groups may turn out, once
// shrunk, to have one cause. Shards save it, so its JSON is a format that every
// release reads: a field may be added, but none may be renamed or change its meaning.
type group struct {
	Reason   shrink.Reason `json:"reason"`
	FirstRun int           `json:"firstRun"`
	Count    int           `json:"count"`
	// Scenario is the first run, shrunk. It is empty if that did not replay.
	Scenario string `json:"scenario"`
	Steps    int    `json:"steps"`
	Runs     int    `json:"runs"`
	Unshrunk bool   `json:"unshrunk,omitempty"`
	// Lines has, for each step of Scenario, its line in the user's file, or zero. It is empty
	// if no step has one.
	Lines []int `json:"lines,omitempty"`
	// Cause is only ever compared with those of the same search.
	Cause string `json:"cause"`
}

func (g *group) shrink(ctx context.Context, bound cluster.Bound, c shrink.Case) {
	c.Reader = bound.Reader
	r, ok := shrink.Shrink(ctx, bound.Engine, c)
	if ok {
		g.keep(r.Scenario)
		g.Unshrunk = ctx.Err() != nil
		g.Cause = cause(ctx, bound.Engine, r, c.Reason)
	}
}

// keep takes a shrunk scenario as the group's.
func (g *group) keep(s *spec.Scenario) {
	g.Scenario, g.Steps, g.Runs = string(spec.Marshal(s)), len(s.Steps), s.Runs
	if slices.ContainsFunc(s.Steps, func(step spec.Step) bool { return step.Line > 0 }) {
		for _, step := range s.Steps {
			g.Lines = append(g.Lines, step.Line)
		}
	}
}

func (g group) notReplayed() error {
	return fmt.Errorf("internal error: run %d broke %s, but not when it was replayed", g.FirstRun, g.Reason.Invariant)
}

// cause names what a shrunk failure comes down to: the settings which, brought up
// to date one at a time, each prevent it. Where there are none, Kubernetes has
// the flaw still, and the reason and the faults that it takes tell it from others.
func cause(ctx context.Context, engine cluster.Engine, r shrink.Result, reason shrink.Reason) string {
	s, trials := r.Scenario, r.Trials()
	current, modern := s.Base.Settings(), spec.Modern.Settings()
	var cures []string
	for _, setting := range spec.AllSettings() {
		o, err := spec.ParseOverride(setting.Key, setting.In(modern))
		if err != nil || setting.In(current) == setting.In(modern) {
			continue
		}
		mended := s.Base
		mended.Overrides = append(slices.Clip(mended.Overrides), o)
		_, unplayable := cluster.Bind(engine, mended, nil)
		breaks := func(chooser sim.Chooser) bool {
			options := cluster.Options{Settings: mended.Settings(), Checks: mended.Checks, Chooser: chooser}
			return ctx.Err() != nil || engine.Play(ctx, s, options).Breaks(reason.Invariant)
		}
		if unplayable == nil && !slices.ContainsFunc(trials, breaks) {
			cures = append(cures, setting.Key)
		}
	}
	if ctx.Err() != nil {
		// An interruption leaves a scenario too tangled to tell its cause.
		return fmt.Sprint(reason.Invariant, " ", reason.Role)
	}
	if len(cures) > 0 {
		return fmt.Sprint(reason.Invariant, " ", reason.Role, " ", cures)
	}
	return fmt.Sprint(reason.Core(), " ", decisiveFaults(s))
}

// decisiveFaults lists the faults of a scenario that are causes in themselves.
func decisiveFaults(s *spec.Scenario) (verbs []spec.Verb) {
	for _, step := range s.Steps {
		if f := fault.Of(step.Action); f != nil && f.Traits().Decisive {
			verbs = append(verbs, step.Action.Verb())
		}
	}
	slices.Sort(verbs)
	return slices.Compact(verbs)
}

func sortGroups(groups []*group) []*group {
	slices.SortFunc(groups, func(a, b *group) int {
		return cmp.Or(cmp.Compare(a.FirstRun, b.FirstRun), strings.Compare(string(a.Reason.Invariant), string(b.Reason.Invariant)))
	})
	return groups
}

// byCause joins sorted groups that have one cause, keeping the plainest scenario.
func byCause(groups []*group) (joined []group) {
	for _, g := range groups {
		i := slices.IndexFunc(joined, func(j group) bool { return j.Cause == g.Cause })
		switch {
		case g.Scenario == "":
		case i < 0:
			joined = append(joined, *g)
		default:
			j := &joined[i]
			j.Count += g.Count
			if cmp.Or(cmp.Compare(g.Steps, j.Steps), cmp.Compare(g.Runs, j.Runs)) < 0 {
				j.Scenario, j.Steps, j.Runs, j.Lines, j.Reason = g.Scenario, g.Steps, g.Runs, g.Lines, g.Reason
				j.Unshrunk = g.Unshrunk
			}
		}
	}
	return joined
}
