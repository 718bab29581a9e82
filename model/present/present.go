// Package present prepares the model's results for package report, which knows
// only traces.
package present

import (
	"slices"
	"time"

	"example.com/simrun/model"
	"example.com/simrun/report"
	"example.com/simrun/scenarios/spec"
)

// Scenario sets out the result of running s. replay gives the command that
// repeats a variant's described run, one word an element.
func Scenario(s *spec.Scenario, result *model.Result, replay func(model.VariantResult) []string) report.Scenario {
	out := report.Scenario{Name: s.Name, Description: s.Description, Notes: s.Notes}
	for _, v := range result.Variants {
		out.Variants = append(out.Variants, Variant(v, replay(v)))
	}
	return out
}

// Variant sets out the result of one variant.
func Variant(v model.VariantResult, replay []string) report.Variant {
	out := report.Variant{
		Name: v.Name, Era: string(v.Era), Played: Played(v.Engine, v.Kubernetes), Note: v.Note,
		OK: v.OK, Runs: v.Runs, Violated: map[string]int{},
		Incomplete: v.Incomplete, Warnings: v.Warnings, PreventedBy: cures(v), Seed: v.Seed, Replay: replay, Trace: v.Trace,
		Shortfalls: v.Shortfalls, Simulated: time.Duration(v.End),
	}
	for _, f := range v.Findings {
		if f.Known != nil && !slices.Contains(out.Flaws, report.Flaw(*f.Known)) {
			out.Flaws = append(out.Flaws, report.Flaw(*f.Known))
		}
	}
	for _, f := range v.Observations {
		out.Observations = append(out.Observations, report.Observation{Invariant: string(f.Invariant), At: time.Duration(f.At), Message: f.Message})
	}
	for _, invariant := range v.Expected {
		out.Expected = append(out.Expected, string(invariant))
	}
	for invariant, runs := range v.Violated { //maporder:ok copies a map
		out.Violated[string(invariant)] = runs
	}
	return out
}

// Played names a result's release and, unless that is the models, its engine. It is empty
// for an era that is no release.
func Played(engine, kubernetes string) string {
	switch {
	case kubernetes == "" || spec.Era(kubernetes).Release() == "":
		return ""
	case engine == model.Engine{}.String():
		return "Kubernetes " + kubernetes
	}
	return "Kubernetes " + kubernetes + ", " + engine + " engine"
}
