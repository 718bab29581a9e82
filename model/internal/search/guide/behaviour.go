package guide

import (
	"hash/fnv"
	"io"
	"slices"
	"strings"

	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// A mark is one thing that a run can do. That is a block of Kubernetes' code, or a pair of events:
// two that follow each other in one process, or a fault and what happens under it.
type mark uint64

func pair(first, second mark) mark {
	const ordered = 31 // keeps A then B apart from B then A
	return first*ordered + second
}

// behaviour is what one run did. It implements [search.Listener].
type behaviour struct {
	// marks is sorted and has no repeats, once the run is over.
	marks        []mark
	over, passed bool
	// last has the latest event of each process.
	last   map[string]mark
	faults []activeFault
}

type activeFault struct {
	target, process string
	event           mark
}

func (b *behaviour) Observe(e sim.Event) {
	if b.last == nil {
		b.last = map[string]mark{}
	}
	actor, actorSort := sortOf(e.Actor)
	object, objectSort := sortOf(e.Object)
	hash := fnv.New64a()
	for _, part := range [...]string{actorSort, string(e.Kind), objectSort} {
		_, _ = io.WriteString(hash, part) // a hash takes anything
	}
	event, isAction := mark(hash.Sum64()), strings.HasPrefix(string(e.Kind), "action.")
	for _, f := range b.faults {
		if f.process == actor || isAction {
			b.marks = append(b.marks, pair(^f.event, event))
		}
	}
	switch {
	case spec.Event(e.Kind) == spec.FaultEnded:
		actor, b.faults = object, slices.DeleteFunc(b.faults, func(f activeFault) bool { return f.target == e.Object })
	case strings.HasPrefix(string(e.Kind), "fault."):
		actor, b.faults = object, append(b.faults, activeFault{e.Object, object, event})
	}
	b.marks, b.last[actor] = append(b.marks, pair(b.last[actor], event)), event
}

func (b *behaviour) Done(o *cluster.Outcome) {
	slices.Sort(b.marks)
	*b = behaviour{marks: slices.Compact(b.marks), over: true, passed: o.Err == nil && len(o.Findings) == 0}
}

// sortOf takes the name of an object, or of a process or a part of one. It returns the object
// or the process, and the name without what differs among scenarios.
func sortOf(name string) (lane, sort string) {
	head, rest, _ := strings.Cut(name, "/")
	switch {
	case head == "kubelet":
		node, part, _ := strings.Cut(rest, "/")
		return head + "/" + node, head + "/" + part
	case head == spec.ControllerManager || len(spec.Feeds(head)) > 0:
		return head, name
	}
	return name, head
}

// blocks is the code that one run on the real engine reached. It implements [search.Listener].
type blocks struct{ behaviour }

func (*blocks) Observe(sim.Event) {}

func (b *blocks) Done(o *cluster.Outcome) {
	for _, block := range o.Elsewhere.Coverage {
		b.marks = append(b.marks, mark(block))
	}
	b.behaviour.Done(o)
}
