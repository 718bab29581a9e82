package compare

import (
	"context"
	"slices"
	"strings"
	"time"

	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// known is a difference between the engines that is left.
type known struct {
	note string
	// met reports whether the real run met its cause.
	met func(*evidence) bool
	// recast, unless nil, gives the scenario in which the models do as the real engine does.
	// The difference is then named only if that accounts for the whole of the real run.
	recast func(*spec.Scenario) *spec.Scenario
}

// evidence is a real run that the models do not account for.
type evidence struct {
	scenario *spec.Scenario
	// events have no notes.
	events      []sim.Event
	differences []Difference
}

var knownOfControlPlane = []known{{
	note: "a watch that breaks while its feed is paused is opened again at once on the models, but only after the pause on the real engine",
	met:  brokePausedWatch, recast: delayingPausedFeeds,
}}

// recognise lists the known differences that are behind those found.
func (t *trial) recognise(ctx context.Context, s *spec.Scenario, differences []Difference) (notes []string) {
	e := &evidence{scenario: s, events: t.actual.events, differences: differences}
	for _, k := range knownOfControlPlane {
		if k.met(e) && (k.recast == nil || len(t.seek(ctx, k.recast(s))) == 0) {
			notes = append(notes, k.note)
		}
	}
	return notes
}

// pausedFeed is the step's fault, if that pauses a feed.
func pausedFeed(step spec.Step) (spec.Disruption, bool) {
	d, ok := step.Action.(spec.Disruption)
	target := strings.TrimPrefix(string(d.Target), "kubelet/")
	return d, ok && d.Kind == spec.VerbPause && strings.Contains(target, "/") && !strings.HasSuffix(target, "/workers") && !strings.HasSuffix(target, "/loop")
}

func brokePausedWatch(e *evidence) bool {
	return slices.ContainsFunc(e.scenario.Steps, func(step spec.Step) bool {
		pause, ok := pausedFeed(step)
		var until time.Duration
		return ok && slices.ContainsFunc(e.events, func(event sim.Event) bool {
			if spec.Event(event.Kind) == spec.VerbPause.Event() && event.Object == string(pause.Target) {
				until = event.At + min(pause.For, e.scenario.Duration)
			}
			return spec.Event(event.Kind) == spec.WatchBroken && event.At < until && reaches(pause.Target, event.Object)
		})
	})
}

// reaches reports whether a fault's target names a feed, or the manager's of the same resource.
func reaches(target spec.Pattern, feed string) bool {
	return target.Match(feed) || target.Match(spec.ControllerManager+feed[strings.LastIndex(feed, "/"):])
}

func delayingPausedFeeds(s *spec.Scenario) *spec.Scenario {
	s = new(*s)
	s.Steps = slices.Clone(s.Steps)
	for i, step := range s.Steps {
		if d, ok := pausedFeed(step); ok {
			d.Kind = spec.VerbDelay
			s.Steps[i].Action = d
		}
	}
	return s
}
