package cluster

import (
	"slices"
	"strings"
	"time"

	"example.com/simrun/model/internal/invariant"
	"example.com/simrun/model/internal/truth"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// The most events of each sort that go into a finding's story.
const (
	storyChain  = 6
	storyFaults = 4
	storySteps  = 2
	// chainReach is how far back a chain of causes is followed.
	chainReach = 200
)

// explainer picks, from a recorded trace, the few events that explain a finding.
type explainer struct {
	*cluster
	indexed int
	// clues holds the telling events by actor and by object, the latest of each kind.
	clues map[string]map[sim.Kind]sim.EventID
	// actions holds the scenario's actions by the objects that they changed.
	actions map[string][]sim.EventID
	faults  []sim.EventID
	ended   map[sim.EventID]sim.EventID
	// opened is when each kubelet's gate last opened.
	opened map[string]sim.Event
}

// telling is the kinds of event that mean something has gone unusually.
var telling = []spec.Event{
	spec.GateHeld, spec.PodKilled, spec.PodRejected, spec.PodExited, spec.PodBackOff, spec.WatchDropped,
	spec.GateOpened, spec.InformerRelisted, spec.InformerTombstone, spec.ExpectationsSet, spec.ExpectationsAbandoned, spec.ExpectationsErased,
	spec.ExpectationsPending, spec.ControllerIgnored, spec.APIFailed, spec.APIDeleted, spec.APICreated, spec.ProcessStarted,
	spec.PodUnready, spec.PodPreempted, spec.ProbeFailed, spec.PodUnschedulable, spec.PodEvicted, spec.ControllerDeferred,
	spec.NodeUnready, spec.NodeReady, spec.NodeTainted, spec.NodeUntainted, spec.EndpointsChanged,
}

// ofActor is those of them that bear on any finding against their actor.
var ofActor = []spec.Event{spec.GateHeld, spec.WatchDropped, spec.ControllerIgnored, spec.ProcessStarted}

// routine is the kinds that a chain of causes passes through without remark.
var routine = []spec.Event{
	spec.ConfigSent, spec.FaultEnded, spec.PodStarting, spec.PodStarted, spec.VerbExpect.Event(), spec.VerbAlways.Event(), spec.Event(sim.Violation),
}

func (x *explainer) explain(f invariant.Finding, note *sim.Finding) {
	x.index()
	chain := x.chain(x.kernel.Cause())
	for _, id := range chain {
		if e := x.Trace.Event(id); note.Believed == "" && e.Kind == sim.Kind(spec.ControllerDecided) && e.Actor == f.Actor {
			note.Believed = "it " + e.Message()
		}
	}
	objects := append([]string{f.Object}, f.Related...)
	if f.Actor == user.Name {
		f.Actor = x.keeperOf(f.Object)
	}
	story := slices.Concat(chain, f.Clues, x.faultsOn(f, objects), x.cluesTo(f, objects, len(chain) > 0))
	// A gate that opened while the loop was already at work is what let the kill through.
	if gate, ok := x.opened[f.Actor]; ok && len(chain) > 0 && gate.ID > chain[len(chain)-1] && f.At-gate.At < time.Second {
		story = append(story, gate.Cause, gate.ID)
	}
	slices.Sort(story)
	note.Causes = slices.Compact(story)
}

// keeperOf is the process that answers for an object of which more was expected.
func (x *explainer) keeperOf(object string) string {
	kind, _, _ := strings.Cut(object, "/")
	i := slices.IndexFunc(x.Trace.Lanes, func(l sim.Lane) bool { return l.Name == object })
	if spec.Kind(kind) == spec.KindPod && i >= 0 {
		return x.Trace.Lanes[i].Parent
	}
	return truth.Keeper(spec.Kind(kind))
}

func (x *explainer) index() {
	if x.clues == nil {
		x.opened, x.ended = map[string]sim.Event{}, map[sim.EventID]sim.EventID{}
		x.clues, x.actions = map[string]map[sim.Kind]sim.EventID{}, map[string][]sim.EventID{}
	}
	for _, e := range x.Trace.Events[x.indexed:] {
		kind := spec.Event(e.Kind)
		switch {
		case kind == spec.FaultEnded:
			x.ended[e.Cause] = e.ID
		case strings.HasPrefix(string(kind), "fault."):
			x.faults = append(x.faults, e.ID)
		case strings.HasPrefix(string(kind), "action.") && !slices.Contains(routine, kind):
			x.actions[e.Object] = append(x.actions[e.Object], e.ID)
		case e.Actor == user.Name && e.Cause != 0 && strings.HasPrefix(string(kind), "api."):
			x.actions[e.Object] = append(x.actions[e.Object], x.stepBehind(e))
		case slices.Contains(telling, kind):
			x.note(e.Object, e)
			if slices.Contains(ofActor, kind) {
				x.note(e.Actor, e)
			}
			if kind == spec.GateOpened {
				x.opened[e.Actor] = e
			}
		}
	}
	x.indexed = len(x.Trace.Events)
}

// stepBehind is the step that made a write.
func (x *explainer) stepBehind(e sim.Event) sim.EventID {
	for e.Cause != 0 && !strings.HasPrefix(string(e.Kind), "action.") {
		e = x.Trace.Event(e.Cause)
	}
	return e.ID
}

func (x *explainer) note(name string, e sim.Event) {
	if x.clues[name] == nil {
		x.clues[name] = map[sim.Kind]sim.EventID{}
	}
	x.clues[name][e.Kind] = e.ID
}

// chain follows causes back from an event, newest first: the nearest that say
// something, and the step of the scenario at the root.
func (x *explainer) chain(id sim.EventID) (chain []sim.EventID) {
	var child sim.Kind
	for reach := 0; id != 0 && reach < chainReach; reach++ {
		e := x.Trace.Event(id)
		kind := spec.Event(e.Kind)
		step := e.Actor == user.Name && !strings.HasPrefix(string(kind), "api.") && !slices.Contains(routine, kind)
		// A reading adds nothing to the news that its source has been seen.
		repeats := child == sim.Kind(spec.SourceSeen) && kind == spec.SourceRead
		if step {
			return append(chain, id)
		}
		if len(chain) < storyChain && e.Actor != user.Name && !repeats && !slices.Contains(routine, kind) {
			chain = append(chain, id)
		}
		id, child = e.Cause, e.Kind
	}
	return chain
}

// faultsOn is the latest faults that were aimed at the culprit or the victim or,
// if there are none, at anything.
func (x *explainer) faultsOn(f invariant.Finding, objects []string) (aimed []sim.EventID) {
	// A fault is forgotten if it ended before both the culprit's restart and the
	// latest action on the victim.
	var horizon sim.EventID
	if actions := x.actions[f.Object]; len(actions) > 0 {
		horizon = min(actions[len(actions)-1], x.clues[f.Actor][sim.Kind(spec.ProcessStarted)])
	}
	for _, id := range slices.Backward(x.faults) {
		target := x.Trace.Event(id).Object
		if ended := x.ended[id]; ended != 0 && ended < horizon && x.Trace.Event(id).Kind != sim.Kind(spec.VerbRestart.Event()) {
			continue
		}
		if target == spec.APIServer || slices.Contains(objects, target) || aimedAt(target, f.Actor) {
			aimed = append(aimed, id)
			if len(aimed) == storyFaults {
				break
			}
		}
	}
	if len(aimed) == 0 {
		return x.faults[max(len(x.faults)-storyFaults, 0):]
	}
	return aimed
}

// aimedAt reports whether a fault's target is a process, a part of it, or the machine that it runs on.
func aimedAt(target, process string) bool {
	if node, ok := strings.CutPrefix(target, string(spec.KindNode)+"/"); ok {
		target = truth.Kubelet(node)
	}
	parts := strings.Split(target, "/")
	owner := spec.Pattern(strings.Join(parts[:min(len(parts), strings.Count(process, "/")+1)], "/"))
	return owner.Match(process) || (owner == spec.ControllerManager && isController(process))
}

// cluesTo is the latest actions on the victim, and the telling events about it
// and its culprit. With a chain of causes to go on, it keeps to the rarer kinds.
func (x *explainer) cluesTo(f invariant.Finding, objects []string, chained bool) (clues []sim.EventID) {
	for _, object := range objects {
		steps := slices.Compact(slices.Clone(x.actions[object]))
		clues = append(clues, steps[max(len(steps)-storySteps, 0):]...)
	}
	rare := []spec.Event{
		spec.ExpectationsAbandoned, spec.ExpectationsErased, spec.WatchDropped, spec.ControllerIgnored,
		spec.NodeUnready, spec.NodeTainted, spec.NodeUntainted, spec.PodEvicted, spec.EndpointsChanged,
	}
	for _, name := range append(objects, f.Actor) {
		for _, kind := range telling {
			if id := x.clues[name][sim.Kind(kind)]; id != 0 && (!chained || slices.Contains(rare, kind)) {
				clues = append(clues, id)
				if cause := x.Trace.Event(id).Cause; cause != 0 && x.Trace.Event(cause).Kind == sim.Kind(spec.InformerTombstone) {
					clues = append(clues, cause)
				}
			}
		}
	}
	return clues
}
