package explore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/simrun/model"
	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/internal/fault"
	"example.com/simrun/model/internal/search/generate"
	"example.com/simrun/scenarios/spec"
)

// Finding is a way to break an invariant.
type Finding struct {
	Invariant spec.Invariant `json:"invariant"`
	// FirstRun is the first run that met it, counted from 1, and Count how many did.
	FirstRun int `json:"firstRun"`
	Count    int `json:"count"`
	// Scenario is the text of a file that shows it, and Steps that file's steps. It
	// checks only Invariant and expects no violation, so it fails until the bug is
	// fixed.
	Steps    int    `json:"steps"`
	Scenario string `json:"scenario"`
	// Unshrunk is set if an interruption cut its shrinking short.
	Unshrunk bool `json:"unshrunk,omitempty"`
	// File is for the caller to set, if it saves Scenario.
	File    string `json:"file,omitempty"`
	Message string `json:"message"`
	// Known is nil unless it is a known flaw of Kubernetes.
	Known *model.Known `json:"known,omitempty"`
	// PreventedBy lists the single settings, as KEY=VALUE, that avoid it.
	PreventedBy []string `json:"preventedBy,omitempty"`
	// Choices is the ordering of a finding of [Prove].
	Choices []int `json:"choices,omitempty"`
	// Confirmed is nil unless [Confirm] was called. It says whether Scenario broke Invariant
	// on the real engine too, and Confirmation says so in words.
	Confirmed    *bool  `json:"confirmed,omitempty"`
	Confirmation string `json:"confirmation,omitempty"`
	// Run is the result of running Scenario, with the trace of a violating run.
	Run model.VariantResult `json:"-"`
}

func (g group) finding(ctx context.Context, bound cluster.Bound) (Finding, error) {
	s, err := spec.Parse("shrunk.yaml", []byte(g.Scenario), bound.Reader...)
	if err != nil {
		return Finding{}, fmt.Errorf("internal error: a shrunk scenario cannot be read: %w", err)
	}
	for i := range s.Steps {
		s.Steps[i].Line = 0 // nobody sees the text that was just read
		if i < len(g.Lines) {
			s.Steps[i].Line = g.Lines[i]
		}
	}
	f, err := publish(ctx, bound.Engine, s, g.Reason.Invariant)
	f.FirstRun, f.Count, f.Unshrunk = g.FirstRun, g.Count, g.Unshrunk
	return f, err
}

// savedFinding is the finding of a group that was read from a shard. The engine may
// have changed since it was saved, and this machine may lack the real one.
func (g group) savedFinding(p Played) (Finding, error) {
	f, err := g.replayOn(p)
	var but string
	switch {
	case errors.Is(err, model.ErrRefused):
		why, _, _ := strings.Cut(err.Error(), "\n")
		but = "was not replayed here: " + why
	case !errors.Is(err, errNotReproduced):
		return f, err
	case p.Engine == string(cluster.Real):
		but = "no longer reproduces that on this build of the real engine"
	default:
		but = "no longer reproduces that on this release's models"
	}
	f.Invariant, f.FirstRun, f.Count, f.Steps, f.Scenario = g.Reason.Invariant, g.FirstRun, g.Count, g.Steps, g.Scenario
	f.Message = fmt.Sprintf("the saved scenario broke %s in the search, but %s", f.Invariant, but)
	f.Run.Engine, f.Run.Warnings = cmp.Or(f.Run.Engine, p.Engine), append(f.Run.Warnings, f.Message)
	return f, nil
}

func (g group) replayOn(p Played) (Finding, error) {
	if p.Engine != string(cluster.Real) {
		return g.finding(context.Background(), cluster.Bound{Engine: cluster.Models{}})
	}
	engine, err := model.RealEngine()
	if err != nil {
		return Finding{}, err
	}
	bound, err := bind(engine, spec.Variant{Era: spec.Era(p.Kubernetes).Release()})
	if err != nil {
		return Finding{}, err
	}
	return g.finding(context.Background(), bound)
}

var errNotReproduced = errors.New("internal error: a scenario no longer breaks what it broke")

// publish replays a failing scenario, and writes it out with what it shows.
func publish(ctx context.Context, engine cluster.Engine, s *spec.Scenario, invariant spec.Invariant) (Finding, error) {
	s.Description = ""
	if s.Name == generate.Name {
		s.Name = string(invariant)
	}
	run, err := sample(ctx, engine, s, invariant)
	if err != nil {
		return Finding{}, err
	}
	i := slices.IndexFunc(run.Findings, func(f model.Finding) bool { return f.Invariant == invariant })
	f := Finding{Invariant: invariant, Steps: len(s.Steps), Message: string(invariant) + " is broken", Run: run, Choices: s.Choices}
	if run.Violated[invariant] == 0 {
		return f, fmt.Errorf("%w, %s:\n%s", errNotReproduced, invariant, spec.Marshal(s))
	}
	if i >= 0 {
		f.Message, f.PreventedBy, f.Known = run.Findings[i].Message, run.Findings[i].PreventedBy, run.Findings[i].Known
	}
	header := []string{fmt.Sprintf("This breaks %s in %d of %d runs, and fails until the cause is fixed.", invariant, run.Violated[invariant], run.Runs)}
	if run.Runs < s.Runs {
		header[0] = strings.Replace(header[0], " of ", " of its first ", 1)
	}
	if len(s.Choices) > 0 {
		header[0] = fmt.Sprintf("This breaks %s in the one ordering that `choices` fixes.", invariant)
	}
	if cluster.NameOf(engine) == cluster.Real {
		header = append(header, "It was found on Kubernetes' own code: run it with `simrun FILE --engine real`.")
	}
	if len(f.PreventedBy) > 0 {
		header = append(header, "Any one of these settings prevents it: "+strings.Join(f.PreventedBy, ", ")+".")
	}
	s.Description = f.Message
	if invariant == spec.Expectation {
		s.Description = "An expectation fails." // the message names a line of another file
	}
	f.Scenario = string(spec.MarshalCommented(s, strings.Join(header, "\n"), stepComments(s)))
	return f, nil
}

// sample makes the first runs of a scenario, and more only while none has broken the invariant.
func sample(ctx context.Context, engine cluster.Engine, s *spec.Scenario, invariant spec.Invariant) (model.VariantResult, error) {
	first := *s
	first.Runs = min(s.Runs, 200)
	if cluster.NameOf(engine) == cluster.Real {
		first.Runs = min(s.Runs, 20)
	}
	for ; ; first.Runs = min(2*first.Runs, s.Runs) {
		result, err := model.Run(context.WithoutCancel(ctx), &first, model.Options{Jobs: 1, Diagnose: ctx.Err() == nil, Engine: model.Engine(cluster.Seal(engine))})
		if err != nil {
			return model.VariantResult{}, err
		}
		if run := result.Variants[0]; run.Violated[invariant] > 0 || first.Runs == s.Runs {
			return run, nil
		}
	}
}

func stepComments(s *spec.Scenario) []string {
	comments := make([]string, len(s.Steps))
	for i, step := range s.Steps {
		if f := fault.Of(step.Action); f != nil {
			comments[i] = f.Traits().Comment
		}
	}
	return comments
}
