package operator

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/internal/fault"
	"example.com/simrun/model/internal/invariant"
	"example.com/simrun/model/internal/search/shrink"
	"example.com/simrun/model/operator/internal/audit"
	"example.com/simrun/report"
	"example.com/simrun/scenarios/spec"
)

const (
	// minShrink is the least real time that shrinking is allowed, whatever the budget.
	minShrink = 10 * time.Second
	// maxRuns keeps the file of a rare failure quick to play.
	maxRuns = 20
	// chances is how many times a failure is replayed before it counts as not reproducing.
	chances = 3
)

// publishAll shrinks each cause, and tells its story.
func (s *rig) publishAll(searches []*exploration) string {
	var total int
	for _, x := range searches {
		total += len(x.causes)
	}
	var text strings.Builder
	named := map[spec.Invariant]int{}
	for _, x := range searches {
		for _, cause := range x.causes {
			check := cause.symptoms[0].Check
			name := strings.TrimPrefix(string(check), checkPrefix)
			if named[check]++; named[check] > 1 {
				name += fmt.Sprint("-", named[check])
			}
			ctx, cancel := context.WithTimeout(context.Background(), max(s.budget, minShrink)/time.Duration(total))
			fmt.Fprintf(&text, "\n\nrun %d broke %s%s\nto accept it: Accept: []string{%q}", cause.number+1, check, x.publish(ctx, cause, name), cause.symptoms[0].name())
			cancel()
		}
	}
	return text.String()
}

func (x *exploration) publish(ctx context.Context, cause sighting, name string) string {
	x.err = nil // Another run's trouble may not be this one's.
	trial, sought := x.plan.At(cause.number), cause.symptoms[0]
	if sought.Check == audit.SameEndState {
		x.lead = sought.Class
		defer func() { x.lead = "" }()
	}
	base := spec.Variant{Name: "default", Era: x.variant.Era, Overrides: x.variant.Overrides, Checks: []spec.Invariant{sought.Check}}
	found := *trial.Scenario
	found.Base, found.Variants, found.Seed, found.Runs = base, []spec.Variant{base}, trial.Seed, 1
	found.Name, found.Description, found.File = name, "", ""

	if shrunk := x.shrink(ctx, &found, sought); shrunk != nil {
		result, err := x.run(shrunk)
		if err == nil && result.Variants[0].Violated[sought.Check] > 0 {
			run := result.Variants[0]
			header := fmt.Sprintf("This breaks %s in %d of %d runs. Play it with operator.Test.", sought.Check, run.Violated[sought.Check], run.Runs)
			return x.fail(shrunk, result, fmt.Sprintf("; shrunk to %d step(s)\n", len(shrunk.Steps)), spec.MarshalCommented(shrunk, header, nil)).text
		}
	}
	why := "did not reproduce. " + likelyCauses
	if x.err != nil {
		why = "could not be replayed: " + x.err.Error()
	}
	header := fmt.Sprintf("This broke %s once, and did not when it was replayed. Play it with operator.Test.", sought.Check)
	return fmt.Sprintf(" (%s), but %s\nThis is how it went:\n%s\n%s",
		report.Printable(sought.Message), why, cause.story, x.keep(&found, spec.MarshalCommented(&found, header, nil)))
}

// shrink returns nil if the failure does not replay.
func (x *exploration) shrink(ctx context.Context, found *spec.Scenario, sought symptom) *spec.Scenario {
	engine := &pursuit{rig: x.rig, sought: sought, actions: countActions(found)}
	engine.guarded = !slices.Contains(x.reference(context.Background(), found, x.variant.Settings()).broken, sought.Check)
	for range chances {
		replay := shrink.Try(context.Background(), engine, found, optionsOf(found.Base, found.Seed))
		if len(replay.Reasons) == 0 {
			continue
		}
		shrunk, ok := shrink.Shrink(ctx, engine, shrink.Case{Scenario: found, Variant: x.variant, Seed: found.Seed, Reason: replay.Reasons[0], Reader: x.reader, Slow: true})
		if !ok {
			continue
		}
		s := shrunk.Scenario
		if s.Runs > maxRuns {
			s.Seed, s.Runs = shrunk.Seed, maxRuns
		}
		s.Name, s.File = found.Name, ""
		return s
	}
	return nil
}

// pursuit is an engine that sees only one symptom, for the shrinker.
type pursuit struct {
	*rig
	sought symptom
	// actions is how much of the user's story the failing scenario has. A run with less
	// must fail in the very same words, but for numbers and generated names.
	actions int
	// guarded is set if the check counts as broken only where the reference run keeps it.
	// Without that, a shrinker could drop what a check looks for.
	guarded bool
}

// Play implements [cluster.Engine].
func (p *pursuit) Play(ctx context.Context, scenario *spec.Scenario, o cluster.Options) *cluster.Outcome {
	whole := countActions(scenario) >= p.actions
	r := p.judge(ctx, take{Scenario: scenario, options: o, sought: func(f invariant.Finding) bool {
		return f.Invariant == p.sought.Check && f.Class == p.sought.Class && (whole || audit.Gist(f.Message) == audit.Gist(p.sought.Message))
	}})
	if len(r.Findings) > 0 && p.guarded && slices.Contains(p.reference(ctx, scenario, o.Settings).broken, p.sought.Check) {
		r.Findings = nil
	}
	return r.Play(ctx, scenario, o)
}

// countActions counts a scenario's objects, and what its steps do other than faults.
func countActions(s *spec.Scenario) int {
	n := len(s.Objects)
	for _, step := range s.Steps {
		if apply, ok := step.Action.(spec.Apply); ok {
			n += len(apply.Objects)
		} else if !fault.In(step) {
			n++
		}
	}
	return n
}
