package operator

import (
	"cmp"
	"context"
	"slices"

	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/internal/fault"
	"example.com/simrun/model/internal/invariant"
	"example.com/simrun/model/operator/internal/audit"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// recording is a run that has been judged. Every such run is traced, since it may not
// go the same way again.
type recording struct {
	*cluster.Outcome
	trace *sim.Trace
	// history is nil if the run could not be made.
	history *audit.History
}

// Play implements [cluster.Engine] by giving the recording, whatever is asked for.
func (r recording) Play(_ context.Context, _ *spec.Scenario, o cluster.Options) *cluster.Outcome {
	if o.Trace != nil {
		*o.Trace = *r.trace
	}
	for i := 0; i < len(r.trace.Events) && o.Observe != nil; i++ {
		o.Observe(r.trace.Events[i])
	}
	return r.Outcome
}

// Play implements [cluster.Engine].
func (s *rig) Play(ctx context.Context, scenario *spec.Scenario, o cluster.Options) *cluster.Outcome {
	return s.judge(ctx, take{Scenario: scenario, options: o}).Play(ctx, scenario, o)
}

// take is a run to make.
type take struct {
	*spec.Scenario
	options cluster.Options
	// mayRejoin lets it stop early.
	mayRejoin bool
	// sought, unless nil, picks the findings that matter.
	sought func(invariant.Finding) bool
}

// judge makes a run. If that is unlike its reference in a new way, it makes sure that runs
// with no fault do not differ in that way too.
func (s *rig) judge(ctx context.Context, t take) recording {
	ref := &reference{}
	if !slices.Contains(s.skip, audit.SameEndState) {
		ref = s.reference(ctx, t.Scenario, t.options.Settings)
	}
	r := s.record(ctx, t, ref)
	for r.Err == nil && ref.Reference != nil {
		var changed bool
		switch doubtful := s.unconfirmed(r); {
		case len(doubtful) > 0 && ref.samples < ref.wanted:
			changed = s.sample(ctx, ref)
		case r.history.Overtaken() && !ref.hastened && r.Breaks(audit.SameEndState):
			changed = s.hasten(ctx, ref)
		case len(doubtful) > 0 && ref.wanted < mostSamples && !s.recurs(ctx, t, ref, doubtful):
			ref.wanted = mostSamples
		default:
			s.confirmed = append(s.confirmed, doubtful...)
			return r
		}
		if changed {
			r = s.record(ctx, t, ref)
		}
	}
	return r
}

func (s *rig) record(ctx context.Context, t take, ref *reference) recording {
	x, o := s.extension(t.Scenario, ref.Reference), t.options
	o.Trace, o.Observe = &sim.Trace{}, nil
	if ref.Reference != nil {
		o.End = ref.Horizon
	}
	if t.mayRejoin {
		x.config.Rejoin = &audit.Agenda{Steps: len(t.Steps)}
		for _, step := range t.Steps {
			x.config.Rejoin.Longest = max(x.config.Rejoin.Longest, fault.Span(step.Action))
		}
	}
	outcome := s.play(ctx, t.Scenario, o, x)
	if s.err == nil && x.history.Rejoined() {
		outcome.Err = nil
	}
	if t.sought != nil {
		outcome.Findings = slices.DeleteFunc(outcome.Findings, func(f invariant.Finding) bool { return !t.sought(f) })
	}
	outcome.Err = cmp.Or(s.err, outcome.Err)
	return recording{outcome, o.Trace, x.history}
}

// unconfirmed lists the classes of a run's differences from its reference that may be down to chance.
func (s *rig) unconfirmed(r recording) (classes []string) {
	for _, f := range r.Findings {
		if audit.Compares(f.Invariant) && !slices.Contains(s.confirmed, f.Class) {
			classes = append(classes, f.Class)
		}
	}
	return classes
}

// recurs reports whether a run has findings of the same classes each time.
func (s *rig) recurs(ctx context.Context, t take, ref *reference, classes []string) bool {
	const replays = 2
	for range replays {
		again := s.unconfirmed(s.record(ctx, t, ref))
		if slices.ContainsFunc(classes, func(class string) bool { return !slices.Contains(again, class) }) {
			return false
		}
	}
	return true
}
