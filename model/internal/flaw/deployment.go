package flaw

import (
	"slices"
	"strings"

	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

const oneChange = "Let a rollout settle before changing the Deployment again."

var deploymentFlaws = []Flaw{
	{
		Scenario: "scaled-in-mid-rollout", Upstream: "kubernetes#138036", breaks: halts,
		Workaround: "Scale the Deployment to another size, and back.",
		caused:     func(e evidence) bool { return e.gaveUp("scaling event") || e.scaledToItsOldSet() },
	},
	{
		Scenario: "dropped-scale-down-error", breaks: halts, Workaround: nudge,
		caused: func(e evidence) bool { return e.gaveUp("drops the error") || e.endedOnFailedScaling() },
	},
	{
		Scenario: "recreate-waits-for-failed-pod", Upstream: "kubernetes#128798", FixedIn: "1.35", breaks: halts,
		Workaround: "Delete the Deployment's pods that have ended.", caused: evidence.sleptBesideFailedPod,
	},
	{
		Scenario: "second-change-on-stale-cache", breaks: overruns, Workaround: oneChange,
		caused: func(e evidence) bool {
			believed := number(e.Believed, `ask for (\d+)`)
			return len(e.changes()) > 1 && believed >= 0 && believed < number(e.Truth, `already asked for (\d+)`)
		},
	},
	{
		Scenario: "rollback-on-stale-status", breaks: overruns, Workaround: oneChange,
		caused: func(e evidence) bool {
			had := number(e.Truth, `before this write, (\d+)`)
			return len(e.changes()) > 1 && had >= 0 && number(e.Believed, `have (\d+) available`) > had
		},
	},
	{
		Scenario: "healthy-pod-cleaned-up", Unlisted: true, breaks: overruns,
		caused: func(e evidence) bool { return len(e.changes()) > 1 && e.cutOnlyTheUnavailable() },
	},
}

// gaveUp reports whether its latest sync left the subject alone, in these words. Only a model says so.
func (e evidence) gaveUp(words string) bool {
	ignored := e.last(spec.ControllerIgnored, e.subject)
	return ignored.ID > e.last(spec.ControllerDecided, e.subject).ID && strings.Contains(ignored.Message(), words)
}

// scaledToItsOldSet reports whether the scenario's last change scaled a Deployment to the size of
// its only active ReplicaSet, which is not the newest.
func (e evidence) scaledToItsOldSet() bool {
	changes := e.changes()
	if len(changes) < 2 || !strings.HasPrefix(string(changes[len(changes)-1].Kind), "api.scaled") {
		return false
	}
	size := number(e.Truth, `\{(?:\d+: 0, )*\d+: ([1-9]\d*)(?:, \d+: 0)+\}`)
	return size > 0 && size == number(e.Truth, `wants (\d+)`)
}

// endedOnFailedScaling reports whether the write of a ReplicaSet that followed its latest decision
// failed, and not for a conflict, which would have an event on its way.
func (e evidence) endedOnFailedScaling() bool {
	decided, sets := e.last(spec.ControllerDecided, e.subject), "rs/"+strings.TrimPrefix(e.subject, "deployment/")+"-"
	write := latest(e.since(decided), func(event sim.Event) bool { return event.Actor == e.Actor && strings.HasPrefix(event.Object, sets) })
	return decided.ID != 0 && isA(write, spec.APIFailed) && strings.Contains(write.Message(), "to update replicasets") &&
		!strings.Contains(strings.ToLower(write.Message()), "conflict")
}

// sleptBesideFailedPod reports whether a Deployment's pod has ended or been removed since its
// latest decision, while one that has ended is still there.
func (e evidence) sleptBesideFailedPod() bool {
	decided := e.last(spec.ControllerDecided, e.subject)
	ended := func(event sim.Event) bool { return e.reports(event, "failed") || e.reports(event, "succeeded") }
	removal := func(pod string) sim.EventID {
		if last := e.last(spec.APIDeleted, pod); !strings.Contains(last.Message(), "now terminating") {
			return last.ID
		}
		return 0
	}
	news := func(event sim.Event) bool {
		return event.ID > decided.ID && (ended(event) || (e.pod(event.Object) && event.ID == removal(event.Object)))
	}
	stays := func(event sim.Event) bool { return ended(event) && removal(event.Object) == 0 }
	return e.Actor == spec.DeploymentController && slices.ContainsFunc(e.life, news) && slices.ContainsFunc(e.life, stays)
}

// cutOnlyTheUnavailable reports whether the write at fault left a ReplicaSet all the pods that
// its status showed as available, and so took only those that seemed not to be.
func (e evidence) cutOnlyTheUnavailable() bool {
	var cut sim.Event
	for _, event := range e.life {
		if isA(event, spec.APIScaledDown) && event.At == e.At {
			cut = event
		}
	}
	if cut.ID == 0 {
		return false
	}
	decided, status := e.last(spec.ControllerDecided, e.subject), ""
	for _, b := range e.trace.Beliefs {
		if !b.Truth && b.Holder == e.Actor && b.Subject == cut.Object && b.At <= decided.At {
			status = b.Value
		}
	}
	return status != "" && number(status, `(\d+) available`) <= number(cut.Message(), ` to (\d+)`)
}
