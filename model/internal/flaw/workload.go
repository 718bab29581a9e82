package flaw

import (
	"slices"
	"strings"

	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

const idempotent = "Make the Job's work safe to repeat."

var workloadFlaws = []Flaw{
	{
		Scenario: "daemonset-trusts-a-namesake", since: "1.33", breaks: halts, caused: evidence.sleptBesideANamesakesPod,
		Workaround: "Any edit of the DaemonSet wakes its controller.",
	},
	{
		Scenario: "daemonset-keeps-adopted-pods", breaks: halts, caused: evidence.keptAdoptedDaemons,
		Workaround: "Change the template once more, as `kubectl rollout restart` does, or delete the adopted pods.",
	},
	{
		Scenario: "statefulset-misses-its-wakeup", Upstream: "kubernetes#135428", FixedIn: "1.36", breaks: halts,
		Workaround: nudge, caused: evidence.sleptThroughAvailability,
	},
	{
		Scenario: "statefulset-cannot-roll-back", Upstream: "kubernetes#67250", breaks: surprises, caused: evidence.keptABrokenPod,
		Workaround: "Delete the broken pod once the template is right again.",
	},
	{
		Scenario: "statefulset-on-lost-node", Upstream: "kubernetes#54368", breaks: twins,
		Workaround: "Make sure that a lost machine is off before forcing its pods out or deleting its Node.",
		caused: func(e evidence) bool {
			return e.lostSince(e.twinsNode()).ID != 0 && e.ever(spec.APICreated, e.subject).Actor == spec.StatefulSetController
		},
	},
	{
		Scenario: "job-runs-twice", Upstream: "kubernetes#130103", FixedIn: "1.33", breaks: reruns, Workaround: idempotent,
		caused: func(e evidence) bool { return e.forgotASuccess() && e.successes() == number(e.Truth, `it needs (\d+)`) },
	},
	{Scenario: "job-forgets-a-success", Upstream: "kubernetes#137210", FixedIn: "1.36", breaks: reruns, Workaround: idempotent, caused: evidence.forgotASuccess},
}

// sleptThroughAvailability reports whether a StatefulSet's last status was written while a
// pod that is ready was still waiting out minReadySeconds.
func (e evidence) sleptThroughAvailability() bool {
	available := -1
	for _, event := range e.life {
		if is(event, spec.APIUpdated, e.subject) && event.Actor == spec.StatefulSetController {
			available = number(event.Message(), `reports (\d+) of`)
		}
	}
	return strings.Contains(e.Message, " has not ") && available >= 0 && available < number(e.Truth, `(\d+) of them ready`)
}

// keptABrokenPod reports whether a pod that was made for one change of a StatefulSet has
// outlasted the next, and has never been ready.
func (e evidence) keptABrokenPod() bool {
	changes := e.changes()
	if len(changes) < 2 || !strings.HasPrefix(e.subject, string(spec.KindStatefulSet)+"/") {
		return false
	}
	made := latest(e.events, func(event sim.Event) bool { return isA(event, spec.APICreated) && e.pod(event.Object) })
	return changes[0].ID < made.ID && made.ID < changes[len(changes)-1].ID && e.ever(spec.PodStarted, made.Object).ID > made.ID &&
		max(e.ever(spec.PodReady, made.Object).ID, e.ever(spec.APIDeleted, made.Object).ID) < made.ID
}

func (e evidence) successes() int { return number(e.Truth, `(\d+) had succeeded`) }

// forgotASuccess reports whether the controller counted fewer successes than there were. One
// that does not say what it counted must have had a fault on its cache.
func (e evidence) forgotASuccess() bool {
	if !strings.Contains(e.Truth, "had succeeded") || e.successes() == 0 {
		return false
	}
	if believed := number(e.Believed, `(\d+) succeeded`); believed >= 0 && e.successes() > 0 {
		return believed < e.successes()
	}
	return e.holdsSince(sim.EventID(len(e.events)), func(fault sim.Event) bool { return strings.HasSuffix(fault.Object, "/jobs") })
}

// keptAdoptedDaemons reports whether a rollout stands still while a DaemonSet has a pod that it adopted.
func (e evidence) keptAdoptedDaemons() bool {
	remade := e.ever(spec.APICreated, e.subject)
	if e.Actor != spec.DaemonSetController || remade.ID == 0 || !strings.Contains(e.Message, "rolling out") {
		return false
	}
	return slices.ContainsFunc(e.events[remade.ID:], func(event sim.Event) bool {
		adopts := event.Actor == e.Actor && isA(event, spec.APIUpdated) && e.pod(event.Object) && strings.HasPrefix(event.Message(), "adopts ")
		return adopts && e.ever(spec.APIDeleted, event.Object).ID == 0
	})
}

// sleptBesideANamesakesPod reports whether a DaemonSet was made again, a node then changed while a pod
// that was there before had yet to go, and the controller has expected nothing since.
func (e evidence) sleptBesideANamesakesPod() bool {
	remade := e.ever(spec.APICreated, e.subject)
	if e.Actor != spec.DaemonSetController || remade.ID == 0 || e.ever(spec.APIDeleted, e.subject).ID == 0 {
		return false
	}
	changed := false
	return slices.ContainsFunc(e.events[max(remade.ID, e.last(spec.ExpectationsSet, e.subject).ID):], func(event sim.Event) bool {
		changed = changed || (strings.HasPrefix(event.Object, "node/") && isA(event, spec.APICreated, spec.APIUpdated))
		return changed && isA(event, spec.APIDeleted) && e.pod(event.Object) && e.ever(spec.APICreated, event.Object).ID < remade.ID
	})
}
