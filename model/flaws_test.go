package model_test

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/simrun/model"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

var (
	miscounts = []spec.Invariant{spec.NoSurplusPods, spec.NoExcessDelete}
	halts     = []spec.Invariant{spec.NoStall, spec.Converges}
	overruns  = []spec.Invariant{spec.RolloutBounds}
)

// flaws has each flaw of modern: the scenario that shows it, in the catalog or in
// testdata/flaws, what it can break, and how to tell from a run's trace that it was at work.
var flaws = []struct {
	scenario string
	breaks   []spec.Invariant
	caused   func(evidence) bool
}{
	{"lost-create-reply", miscounts, func(e evidence) bool { return e.lostReply("create") }},
	{"lost-delete-reply", miscounts, func(e evidence) bool { return e.lostReply("delete") }},
	{"cache-lags-past-expiry", miscounts, func(e evidence) bool { return e.last(spec.ExpectationsAbandoned, e.subject).ID != 0 }},
	{"creation-never-seen", halts, throughSets(evidence.awaitsUnseenPod)},
	{"namesake-inherits-expectations", halts, throughSets(evidence.awaitsNamesakesPods)},
	{"scaled-in-mid-rollout", halts, func(e evidence) bool { return e.gaveUp("scaling event") }},
	{"dropped-scale-down-error", halts, func(e evidence) bool { return e.gaveUp("drops the error") }},
	{"recreate-waits-for-failed-pod", halts, evidence.sleptBesideFailedPod},
	{"statefulset-misses-its-wakeup", halts, evidence.sleptThroughAvailability},
	{"port-taken-at-readmission", []spec.Invariant{spec.NoPrematureKill}, func(e evidence) bool {
		return len(e.life) < len(e.events) && strings.Contains(e.Message, " rejected ") && strings.HasSuffix(e.Believed, "has its host port")
	}},
	{"second-change-on-stale-cache", overruns, func(e evidence) bool {
		return e.changes() > 1 && number(e.Believed, `ask for (\d+)`) < number(e.Truth, `already asked for (\d+)`)
	}},
	{"rollback-on-stale-status", overruns, func(e evidence) bool {
		had := number(e.Truth, `before this write, (\d+)`)
		return e.changes() > 1 && had >= 0 && number(e.Believed, `have (\d+) available`) > had
	}},
	{"healthy-pod-cleaned-up", overruns, func(e evidence) bool { return e.changes() > 1 && e.cutOnlyTheUnavailable() }},
}

func flawsBehind(v model.VariantResult, f model.Finding) (scenarios []string) {
	e := gather(v.Trace, f)
	for _, flaw := range flaws {
		if slices.Contains(flaw.breaks, f.Invariant) && flaw.caused(e) {
			scenarios = append(scenarios, flaw.scenario)
		}
	}
	return scenarios
}

// evidence is what had happened by the time of a finding.
type evidence struct {
	model.Finding
	beliefs []sim.Belief
	// subject is the workload that it is about.
	subject string
	// life is the part of events since its actor last started.
	events, life []sim.Event
}

func gather(trace *sim.Trace, f model.Finding) evidence {
	e := evidence{Finding: f, beliefs: trace.Beliefs, subject: f.Object}
	if slices.Contains(miscounts, f.Invariant) {
		e.subject, _, _ = strings.Cut(f.Truth, " ")
	}
	e.events = trace.Events
	if later := slices.IndexFunc(e.events, func(event sim.Event) bool { return event.At > time.Duration(f.At) }); later >= 0 {
		e.events = e.events[:later]
	}
	return e.about(f.Actor, e.subject)
}

func (e evidence) about(actor, subject string) evidence {
	e.Actor, e.subject, e.life = actor, subject, e.events
	if born := e.last(spec.ProcessStarted, actor); born.ID != 0 {
		e.life = e.events[born.ID:]
	}
	return e
}

// throughSets extends a flaw that halts a ReplicaSet to the Deployment that waits for it.
func throughSets(halts func(evidence) bool) func(evidence) bool {
	return func(e evidence) bool {
		name, rollout := strings.CutPrefix(e.subject, "deployment/")
		if !rollout {
			return halts(e)
		}
		return e.Invariant == spec.Converges && slices.ContainsFunc(e.events, func(event sim.Event) bool {
			return event.Kind == sim.Violation && event.At == time.Duration(e.At) && strings.HasPrefix(event.Object, "rs/"+name+"-") &&
				halts(e.about(spec.ReplicaSetController, event.Object))
		})
	}
}

func is(event sim.Event, kind spec.Event, object string) bool {
	return event.Kind == sim.Kind(kind) && event.Object == object
}

// last is the latest such event of the life, or the zero event.
func (e evidence) last(kind spec.Event, object string) sim.Event {
	for _, event := range slices.Backward(e.life) {
		if is(event, kind, object) {
			return event
		}
	}
	return sim.Event{}
}

// pod reports whether an object is named as the subject's pods are.
func (e evidence) pod(object string) bool {
	_, name, _ := strings.Cut(e.subject, "/")
	return strings.HasPrefix(object, "pod/"+name+"-")
}

// lostReply reports whether this life was told that a write of the subject's pods had failed, when it had not.
func (e evidence) lostReply(verb string) bool {
	return slices.ContainsFunc(e.life, func(event sim.Event) bool {
		return event.Kind == sim.Kind(spec.APIFailed) && event.Actor == e.Actor && (event.Object == e.subject || e.pod(event.Object)) &&
			strings.Contains(event.Message(), "to "+verb+" pods") && strings.HasSuffix(event.Message(), "it took effect")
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
	set, relist := e.awaited(), e.last(spec.InformerRelisted, e.Actor+"/pods")
	return set.ID != 0 && slices.ContainsFunc(e.life, func(made sim.Event) bool {
		seen := func(b sim.Belief) bool {
			return !b.Truth && b.Holder == e.Actor && b.Subject == made.Object && strings.HasPrefix(b.Value, "wanted")
		}
		return made.Kind == sim.Kind(spec.APICreated) && e.pod(made.Object) && set.ID < made.ID && made.ID < relist.ID &&
			!slices.ContainsFunc(e.beliefs, seen)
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

// gaveUp reports whether its latest sync left the subject alone, in these words.
func (e evidence) gaveUp(words string) bool {
	ignored := e.last(spec.ControllerIgnored, e.subject)
	return ignored.ID > e.last(spec.ControllerDecided, e.subject).ID && strings.Contains(ignored.Message(), words)
}

// sleptBesideFailedPod reports whether a Deployment's pod has ended or been removed since its
// latest decision, while one that has ended is still there.
func (e evidence) sleptBesideFailedPod() bool {
	decided := e.last(spec.ControllerDecided, e.subject)
	ended := func(event sim.Event) bool {
		text := event.Message()
		return e.pod(event.Object) && (strings.HasSuffix(text, " as failed") || strings.HasSuffix(text, " as succeeded"))
	}
	removal := func(pod string) sim.EventID {
		if last := e.last(spec.APIDeleted, pod); !strings.HasSuffix(last.Message(), "terminating") {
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

// sleptThroughAvailability reports whether a StatefulSet's last status was written while a
// pod that is ready was still waiting out minReadySeconds.
func (e evidence) sleptThroughAvailability() bool {
	available := -1
	for _, event := range e.life {
		if is(event, spec.APIUpdated, e.subject) && event.Actor == spec.StatefulSetController {
			available = number(event.Message(), `reports (\d+) of`)
		}
	}
	return available >= 0 && available < number(e.Truth, `(\d+) of them ready`)
}

// cutOnlyTheUnavailable reports whether the write at fault left a ReplicaSet all the pods that
// its status showed as available, and so took only those that seemed not to be.
func (e evidence) cutOnlyTheUnavailable() bool {
	var cut sim.Event
	for _, event := range e.life {
		if event.Kind == sim.Kind(spec.APIScaledDown) && event.At == time.Duration(e.At) {
			cut = event
		}
	}
	if cut.ID == 0 {
		return false
	}
	decided, status := e.last(spec.ControllerDecided, e.subject), ""
	for _, b := range e.beliefs {
		if !b.Truth && b.Holder == e.Actor && b.Subject == cut.Object && b.At <= decided.At {
			status = b.Value
		}
	}
	return status != "" && number(status, `(\d+) available`) <= number(cut.Message(), ` to (\d+)`)
}

// changes counts the scenario's writes to the subject.
func (e evidence) changes() (n int) {
	for _, event := range e.events {
		if event.Actor == "scenario" && event.Object == e.subject && strings.HasPrefix(string(event.Kind), "api.") {
			n++
		}
	}
	return n
}

// number finds one in a text, or gives -1.
func number(text, pattern string) int {
	match := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if match == nil {
		return -1
	}
	n, _ := strconv.Atoi(match[1])
	return n
}
