package flaw

import (
	"slices"
	"strings"

	"example.com/simrun/model/internal/node/cri"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

var kubeletFlaws = []Flaw{
	{
		Scenario: "readmission", breaks: kills,
		Workaround: "Keep a node's pods, static ones included, within its room, its ports and its NoExecute taints, or drain it before its kubelet restarts.",
		caused:     func(e evidence) bool { return e.rejectedAtRestart(shortages...) || e.rejectedAtRestart(cri.Tainted) },
	},
	{
		Scenario: "affinity-at-restart", Upstream: "kubernetes#123980", breaks: kills,
		Workaround: "Drain a node before changing a label that its pods require.",
		caused:     func(e evidence) bool { return e.rejectedAtRestart(cri.WrongLabels) },
	},
	{
		Scenario: "half-written-manifest", breaks: kills, caused: evidence.readCorruptManifest,
		Workaround: "Write a manifest outside the kubelet's directory, and rename it into place.",
	},
	{Scenario: "stale-first-list", Upstream: "kubernetes#59848", FixedIn: "1.35", breaks: kills, caused: evidence.listedFromLaggingReplica},
	{
		Scenario: "admission-without-a-node", Upstream: "kubernetes#129463", FixedIn: "1.35", breaks: []spec.Invariant{spec.NoWrongRejection},
		Workaround: "Have the kubelet register with the labels that pods select, through --node-labels.",
		caused: func(e evidence) bool {
			return gives(e.Believed, cri.WrongLabels) && e.last(spec.APICreated, nodeOf(e.Actor)).Actor == e.Actor
		},
	},
	{Scenario: "gate-blocks-static-pod", Upstream: "kubernetes#112814", breaks: slices.Concat(surprises, twins), caused: evidence.heldByTheGate},
	{
		Scenario: "forced-delete-waits", Upstream: "kubernetes#113717", breaks: twins, caused: evidence.forcedInMidStop,
		Workaround: "Wait for a pod to go, rather than force it, before using its name again.",
	},
	{
		Scenario: "static-pod-takes-the-room", Upstream: "kubernetes#106946", breaks: surprises,
		Workaround: "Cordon a node while adding a static pod to it.",
		caused: afterShortage(func(e evidence, rejection sim.Event) bool {
			preempted := latest(e.events[:rejection.ID], func(event sim.Event) bool { return event.Actor == e.Actor && isPreemption(event) })
			return preempted.ID != 0
		}),
	},
	{
		Scenario: "late-mirror-pod", Upstream: "kubernetes#115325", FixedIn: "1.32", breaks: surprises, caused: afterShortage(evidence.lackedAMirror),
		Workaround: "Set aside the static pods' share of a node with --system-reserved, or keep it cordoned until their mirrors appear.",
	},
	{
		Scenario: "unready-after-restart", Upstream: "kubernetes#100277", FixedIn: "1.35", breaks: surprises, caused: evidence.forgotProbeResults,
		Workaround: "Spread replicas over nodes, and restart one kubelet at a time.",
	},
}

// shortages are the reasons for a rejection that other pods bring about.
var shortages = []cri.Reason{cri.OutOfCPU, cri.OutOfMemory, cri.OutOfPods, cri.PortTaken}

func gives(text string, reasons ...cri.Reason) bool {
	return slices.ContainsFunc(reasons, func(r cri.Reason) bool { return strings.Contains(text, string(r)) })
}

func nodeOf(kubelet string) string { return "node/" + strings.TrimPrefix(kubelet, "kubelet/") }

func isPreemption(event sim.Event) bool {
	return isA(event, spec.PodKilled) && gives(event.Message(), cri.Preempted)
}

func (e evidence) rejectedAtRestart(reasons ...cri.Reason) bool {
	return e.restarted() && strings.HasPrefix(e.Message, e.Actor+" rejected ") && gives(e.Believed, reasons...)
}

// readCorruptManifest reports whether the pod's manifest was unparsable when its kubelet last read that source.
func (e evidence) readCorruptManifest() bool {
	read := latest(e.life, func(event sim.Event) bool {
		return isA(event, spec.SourceRead) && event.Actor == e.Actor && !strings.Contains(event.Message(), "api source")
	})
	corrupts := func(fault sim.Event) bool { return is(fault, spec.VerbCorrupt.Event(), e.subject) }
	return gives(e.Believed, cri.Removed, cri.Unknown) && e.holdsSince(read.ID, corrupts)
}

func (e evidence) listedFromLaggingReplica() bool {
	born := e.ever(spec.ProcessStarted, e.Actor)
	return born.ID != 0 && gives(e.Believed, cri.Unknown) && e.holdsSince(born.ID, func(fault sim.Event) bool {
		target := spec.Pattern(fault.Object)
		return isA(fault, spec.VerbStale.Event()) && (target.Match(e.Actor) || target.Match(e.Actor+"/api"))
	})
}

// heldByTheGate reports whether an old instance ran on under a kubelet that had restarted and
// had yet to hear from every source.
func (e evidence) heldByTheGate() bool {
	beside := e.Invariant == spec.AtMostOne && e.twinsNode() == nodeOf(e.Actor) && strings.HasSuffix(e.Truth, "not begun to stop it")
	if strings.Contains(e.found(), "images") || strings.Contains(e.found(), "running") {
		e = e.about(e.ever(spec.PodStarting, e.subject).Actor, e.subject)
		beside = e.last(spec.PodStarting, e.subject).ID != 0 && e.did(spec.GateHeld) && e.last(spec.PodKilled, e.subject).ID == 0
	}
	return beside && e.restarted() && !e.did(spec.GateOpened)
}

// twinsNode is where the older of two instances runs.
func (e evidence) twinsNode() string {
	return "node/" + e.Message[strings.LastIndexByte(e.Message, ' ')+1:]
}

// forcedInMidStop reports whether the pod was removed by a step while its stop was under way.
func (e evidence) forcedInMidStop() bool {
	killed := e.ever(spec.PodKilled, e.subject)
	return killed.ID != 0 && strings.HasSuffix(e.Truth, "finish stopping") && slices.ContainsFunc(e.since(killed), func(event sim.Event) bool {
		return is(event, spec.APIDeleted, e.subject) && event.Actor == user
	})
}

// afterShortage is for a step that is surprised by a pod which a kubelet had no room for. caused
// is given the evidence about that kubelet.
func afterShortage(caused func(e evidence, rejection sim.Event) bool) func(evidence) bool {
	return func(e evidence) bool {
		rejection := e.ever(spec.PodRejected, e.subject)
		return rejection.ID > e.ever(spec.APICreated, e.subject).ID && gives(rejection.Message(), shortages...) &&
			caused(e.about(rejection.Actor, e.subject), rejection)
	}
}

// lackedAMirror reports whether the kubelet had started a pod of which the API knew nothing.
func (e evidence) lackedAMirror(rejection sim.Event) bool {
	unseen, suffix := map[string]bool{}, "-"+strings.TrimPrefix(e.Actor, "kubelet/")
	for _, event := range e.events[:rejection.ID] {
		switch {
		case isA(event, spec.VerbCreate.Event()):
			unseen[event.Object] = true
		case isA(event, spec.APICreated):
			delete(unseen, event.Object)
			delete(unseen, strings.TrimSuffix(event.Object, suffix))
		}
	}
	return slices.ContainsFunc(e.life, func(event sim.Event) bool {
		return isA(event, spec.PodStarting) && event.Actor == e.Actor && unseen[event.Object]
	})
}

// forgotProbeResults reports whether a kubelet that had restarted said that a pod was not ready,
// though nothing had befallen it.
func (e evidence) forgotProbeResults() bool {
	report := latest(e.events, func(event sim.Event) bool {
		return strings.HasPrefix(event.Actor, "kubelet/") && e.reports(event, "not ready")
	})
	if report.ID == 0 || !e.ofReadiness() {
		return false
	}
	mended := slices.ContainsFunc(e.since(report), func(event sim.Event) bool { return event.Object == report.Object && e.reports(event, "ready") })
	if mended && !strings.Contains(e.found(), "min") {
		return false
	}
	e.events = e.events[:report.ID]
	e = e.about(report.Actor, report.Object)
	troubles := []spec.Event{spec.PodStarting, spec.PodKilled, spec.PodExited, spec.APIDeleted}
	troubled := slices.ContainsFunc(e.since(e.ever(spec.PodReady, e.subject)), func(event sim.Event) bool {
		return event.Object == e.subject && slices.Contains(troubles, spec.Event(event.Kind))
	})
	sick := e.holdsSince(sim.EventID(len(e.events)-len(e.life)), func(fault sim.Event) bool { return isA(fault, spec.VerbUnhealthy.Event()) })
	return e.restarted() && !troubled && !sick
}
