package compare

import (
	"context"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"example.com/simrun/model/internal/fault"
	"example.com/simrun/model/internal/invariant"
	"example.com/simrun/model/internal/podhistory"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// known is a difference between the engines that is left.
type known struct {
	note string
	// met reports whether the real run met its cause.
	met func(*evidence) bool
	// If there are recasts, the difference is named only if one accounts for the whole of the real run.
	recasts []recast
	// heldFeeds has those played with the real engine's way of pausing a feed.
	heldFeeds bool
}

// recast gives a scenario in which the models do as the real engine does.
type recast func(*evidence) *spec.Scenario

// evidence is a real run that the models do not account for.
type evidence struct {
	scenario *spec.Scenario
	// events have no notes.
	events      []sim.Event
	findings    []invariant.Finding
	differences []Difference
	pods        *podhistory.History
}

func isStep(event sim.Event) bool {
	return strings.HasPrefix(string(event.Kind), "fault.") || strings.HasPrefix(string(event.Kind), "action.")
}

// stepOf is the index of the latest step that could have given a fault's event, or -1.
func (e *evidence) stepOf(event sim.Event) int {
	latest := -1
	for i, step := range e.scenario.Steps {
		f := fault.Of(step.Action)
		due := step.At == event.At || (step.When != nil && step.At < event.At)
		if f != nil && due && is(event, step.Action.Verb().Event()) && f.Subject() == event.Object && (latest < 0 || step.At > e.scenario.Steps[latest].At) {
			latest = i
		}
	}
	return latest
}

// copyOfScenario has steps of its own.
func (e *evidence) copyOfScenario() *spec.Scenario {
	s := new(*e.scenario)
	s.Steps = slices.Clone(s.Steps)
	return s
}

var knownOfControlPlane = []known{{
	note: "a feed that is paused is still read on the models, and opened again if it breaks, but only after the pause on the real engine",
	met:  pausedAFeed, recasts: []recast{(*evidence).copyOfScenario, delayingPausedFeeds}, heldFeeds: true,
}, {
	note: "Kubernetes' scheduler exits when a new list shows it a pod's namesake that is not on the same node; the modelled one goes on",
	met:  crashed(spec.Scheduler, "cacheImpl.UpdatePod"),
}, {
	note: "Kubernetes' node lifecycle controller panics when a retry finds a node in a zone that is new to it; the modelled one goes on",
	met:  crashed(spec.NodeLifecycleController, "RateLimitedTimedQueue"),
}, {
	note: "from 1.36 Kubernetes refuses to complete a Job that is suspended; the modelled one completes",
	met:  refusedASuspendedJob,
}, {
	note: "a deleted node's Lease was left, or its collection set off a step or met a failure; a modelled Lease has no owner",
	met:  func(e *evidence) bool { return stepMetCollectedLease(e) || leftALease(e) },
}, {
	note: "a real controller was held to 20 requests a second for over a second; a modelled one has no limit",
	met:  func(e *evidence) bool { return e.pods.Throttled > time.Second },
}, {
	note: "a step waits for controller.decided, which more controllers report on the models than on the real engine",
	met:  awaitedSilentDecision, recasts: []recast{timingDecisions},
}}

// recognise lists the known differences that are behind those found.
func (t *trial) recognise(ctx context.Context, s *spec.Scenario, differences []Difference) (notes []string) {
	e := &evidence{scenario: s, events: t.actual.events, findings: t.actual.Findings, differences: differences, pods: t.actual.pods}
	for _, k := range slices.Concat(knownOfControlPlane, knownOfNode) {
		again := *t
		again.heldFeeds = k.heldFeeds
		accounts := func(r recast) bool { return len(again.seek(ctx, r(e)).open) == 0 }
		if k.met(e) && (k.recasts == nil || slices.ContainsFunc(k.recasts, accounts)) {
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

func pausedAFeed(e *evidence) bool {
	return slices.ContainsFunc(e.scenario.Steps, func(step spec.Step) bool {
		_, paused := pausedFeed(step)
		return paused
	})
}

func delayingPausedFeeds(e *evidence) *spec.Scenario {
	s := e.copyOfScenario()
	for i, step := range s.Steps {
		if d, ok := pausedFeed(step); ok {
			d.Kind = spec.VerbDelay
			s.Steps[i].Action = d
		}
	}
	return s
}

func crashed(process, function string) func(*evidence) bool {
	return func(e *evidence) bool {
		return slices.ContainsFunc(e.findings, func(f invariant.Finding) bool {
			return f.Invariant == spec.NoCrash && f.Actor == process && strings.Contains(f.Message, function)
		})
	}
}

// refusedASuspendedJob reports whether a Job that a step suspended never converged, and its last write failed.
func refusedASuspendedJob(e *evidence) bool {
	return slices.ContainsFunc(e.findings, func(f invariant.Finding) bool {
		suspends := func(step spec.Step) bool {
			set, ok := step.Action.(spec.Set)
			return ok && set.Target.Ref.String() == f.Object && slices.Contains(set.Changes, spec.Change(spec.SetSuspend(true)))
		}
		failed := false
		for _, event := range e.events {
			if event.Actor == spec.JobController && event.Object == f.Object && is(event, spec.APIFailed, spec.APIUpdated) {
				failed = is(event, spec.APIFailed)
			}
		}
		return f.Invariant == spec.Converges && failed && slices.ContainsFunc(e.scenario.Steps, suspends)
	})
}

func leftALease(e *evidence) bool {
	return slices.ContainsFunc(e.findings, func(f invariant.Finding) bool {
		return f.Invariant == spec.Converges && strings.Contains(f.Message, corev1.NamespaceNodeLease+"/")
	})
}

func stepMetCollectedLease(e *evidence) bool {
	collections := map[sim.EventID]bool{}
	return slices.ContainsFunc(e.events, func(event sim.Event) bool {
		if event.Actor == spec.GarbageCollector && strings.Contains(event.Object, corev1.NamespaceNodeLease+"/") {
			collections[event.ID] = true
			return spec.Event(event.Kind) == spec.APIFailed
		}
		return collections[event.Cause] && isStep(event)
	})
}

func awaitsDecision(step spec.Step) bool {
	return step.When != nil && step.When.Event == spec.ControllerDecided
}

// silent has the real controllers that do not report their decisions.
var silent = []string{
	spec.StatefulSetController, spec.DaemonSetController, spec.JobController, spec.NodeLifecycleController, spec.TaintEvictionController,
}

func awaitedSilentDecision(e *evidence) bool {
	return slices.ContainsFunc(e.scenario.Steps, awaitsDecision) &&
		slices.ContainsFunc(e.events, func(event sim.Event) bool { return slices.Contains(silent, event.Actor) })
}

// timingDecisions has each step that waits for a decision come when it did in the real run, if at all.
func timingDecisions(e *evidence) *spec.Scenario {
	s := new(*e.scenario)
	s.Steps = nil
	decisions := map[sim.EventID]bool{}
	var fired []sim.Event
	for _, event := range e.events {
		decisions[event.ID] = spec.Event(event.Kind) == spec.ControllerDecided
		if decisions[event.Cause] {
			fired = append(fired, event)
		}
	}
	for _, step := range e.scenario.Steps {
		if awaitsDecision(step) {
			i := slices.IndexFunc(fired, func(event sim.Event) bool {
				return spec.Event(event.Kind) == step.Action.Verb().Event() && event.At >= step.At
			})
			if i < 0 {
				continue
			}
			step.At, step.When = fired[i].At, nil
			fired = slices.Delete(fired, i, i+1)
		}
		s.Steps = append(s.Steps, step)
	}
	return s
}
