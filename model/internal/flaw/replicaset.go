package flaw

import (
	"slices"
	"strings"

	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

const nudge = "Any edit of the workload, such as a new annotation, wakes its controller."

var replicaSetFlaws = []Flaw{
	{
		Scenario: "lost-create-reply", breaks: slices.Concat(miscounts, overruns),
		caused: func(e evidence) bool { return e.lostReply("create") || e.countedASurplusPod() },
	},
	{Scenario: "lost-delete-reply", breaks: miscounts, caused: func(e evidence) bool { return e.lostReply("delete") }},
	{
		Scenario: "cache-lags-past-expiry", Upstream: "kubernetes#129795", FixedIn: "1.36", breaks: miscounts,
		caused: func(e evidence) bool { return e.last(spec.ExpectationsAbandoned, e.subject).ID != 0 },
	},
	{
		Scenario: "creation-never-seen", breaks: halts, caused: throughSets(evidence.awaitsUnseenPod),
		Workaround: "Once five minutes have passed, any edit of the ReplicaSet wakes its controller.",
	},
	{
		Scenario: "namesake-inherits-expectations", breaks: halts, caused: throughSets(evidence.awaitsNamesakesPods),
		Workaround: "Give the new ReplicaSet another name, or wait for the old one's pods to go.",
	},
	{
		Scenario: "namesake-hides-garbage", breaks: halts, caused: evidence.listedANamesake,
		Workaround: "Restart the controller manager, or delete what the first owner left behind.",
	},
	{
		Scenario: "dropped-delete", breaks: append([]spec.Invariant{spec.CachesConverge}, halts...), caused: throughSets(evidence.missedADeletion),
		Workaround: "Restart the controller manager, which then lists afresh.",
	},
}

// throughSets extends a flaw that halts a ReplicaSet to the Deployment that waits for it.
func throughSets(halts func(evidence) bool) func(evidence) bool {
	return func(e evidence) bool {
		name, rollout := strings.CutPrefix(e.subject, "deployment/")
		if !rollout {
			return halts(e)
		}
		return e.Invariant == spec.Converges && slices.ContainsFunc(e.events, func(event sim.Event) bool {
			return event.Kind == sim.Violation && event.At == e.At && strings.HasPrefix(event.Object, "rs/"+name+"-") &&
				halts(e.about(spec.ReplicaSetController, event.Object))
		})
	}
}

// lostReply reports whether this life was told that a write of the subject's pods had failed, when it had not.
func (e evidence) lostReply(verb string) bool {
	return slices.ContainsFunc(e.life, func(event sim.Event) bool {
		return isA(event, spec.APIFailed) && event.Actor == e.Actor && (event.Object == e.subject || e.pod(event.Object)) &&
			strings.Contains(event.Message(), "to "+verb+" pods") && strings.Contains(event.Message(), "it took effect")
	})
}

// countedASurplusPod reports whether a Deployment's controller saw more pods available than were
// asked for, after one of its ReplicaSets had lost the reply to a creation.
func (e evidence) countedASurplusPod() bool {
	asked, sets := number(e.Believed, `ask for (\d+)`), "rs/"+strings.TrimPrefix(e.subject, "deployment/")+"-"
	return asked >= 0 && number(e.Believed, `have (\d+) available`) > asked && slices.ContainsFunc(e.events, func(event sim.Event) bool {
		return isA(event, spec.APIFailed) && strings.HasPrefix(event.Object, sets) && e.about(spec.ReplicaSetController, event.Object).lostReply("create")
	})
}

// awaited is the expectation that has held the subject's syncs back, or the zero event.
func (e evidence) awaited() sim.Event {
	set := e.last(spec.ExpectationsSet, e.subject)
	if e.last(spec.ExpectationsPending, e.subject).ID < set.ID {
		return sim.Event{}
	}
	return set
}

// awaitsUnseenPod reports whether one of the pods that it expects had been deleted by the
// time that a new list could have shown it.
func (e evidence) awaitsUnseenPod() bool {
	set := e.awaited()
	relist := max(e.last(spec.InformerRelisted, e.Actor+"/pods").ID, e.last(spec.InformerRelisted, spec.ControllerManager+"/pods").ID)
	return set.ID != 0 && slices.ContainsFunc(e.life, func(made sim.Event) bool {
		seen := func(b sim.Belief) bool {
			return !b.Truth && b.Holder == e.Actor && b.Subject == made.Object && strings.HasPrefix(b.Value, "wanted")
		}
		return isA(made, spec.APICreated) && e.pod(made.Object) && set.ID < made.ID && made.ID < relist &&
			!slices.ContainsFunc(e.trace.Beliefs, seen)
	})
}

// awaitsNamesakesPods reports whether it expects the pods of a ReplicaSet of the same name, which
// had been deleted by the time that it asked for them.
func (e evidence) awaitsNamesakesPods() bool {
	set, gone := e.awaited(), e.last(spec.APIDeleted, e.subject)
	if set.ID == 0 || gone.ID == 0 {
		return false
	}
	return set.ID > gone.ID && e.root(set).ID < e.last(spec.APICreated, e.subject).ID
}

// root is the write that woke the sync which emitted an event.
func (e evidence) root(event sim.Event) sim.Event {
	for event.Cause != 0 && !strings.HasPrefix(string(event.Kind), "api.") {
		event = e.events[event.Cause-1]
	}
	return event
}

// listedANamesake reports whether something that the subject is named after was deleted and made
// again, and a new list was needed to hear of it.
func (e evidence) listedANamesake() bool {
	_, name, _ := strings.Cut(e.subject, "/")
	deleted, remade := map[string]bool{}, false
	return e.Actor == spec.GarbageCollector && slices.ContainsFunc(e.life, func(event sim.Event) bool {
		_, owner, _ := strings.Cut(event.Object, "/")
		if strings.HasPrefix(name, owner+"-") {
			deleted[event.Object] = deleted[event.Object] || isA(event, spec.APIDeleted)
			remade = remade || (deleted[event.Object] && isA(event, spec.APICreated))
		}
		return remade && isA(event, spec.InformerRelisted)
	})
}

// missedADeletion reports whether its watch lost the removal of one of the subject's pods.
func (e evidence) missedADeletion() bool {
	return slices.ContainsFunc(e.life, func(event sim.Event) bool {
		return isA(event, spec.WatchDropped) && (event.Actor == e.Actor || event.Actor == spec.ControllerManager) &&
			e.pod(event.Object) && strings.HasSuffix(event.Message(), string(spec.Deleted))
	})
}
