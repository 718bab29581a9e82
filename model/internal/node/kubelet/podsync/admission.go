package podsync

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/node/cri"
	"example.com/simrun/model/internal/node/source"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/scenarios/spec"
)

// noVictims is the refusal of a critical pod for which no room can be made.
const noVictims = cri.Refused + " (" + cri.Reason(api.ReasonAdmissionError) + ")"

// statusReasons has the status.reason of each refusal.
var statusReasons = map[cri.Reason]api.PodReason{
	cri.OutOfPods: api.ReasonOutOfPods, cri.OutOfCPU: api.ReasonOutOfCPU, cri.OutOfMemory: api.ReasonOutOfMemory,
	cri.WrongLabels: api.ReasonNodeAffinity, cri.PortTaken: api.ReasonNodePorts, cri.Tainted: api.ReasonTaintToleration,
	noVictims: api.ReasonAdmissionError,
}

// misfit is every way in which a pod does not fit the node.
type misfit struct {
	short                amounts
	labels, port, taints bool
}

func (m misfit) fits() bool { return m == misfit{} }

// reason is the first of them that is not a shortage, or "".
func (m misfit) reason() cri.Reason {
	switch {
	case m.labels:
		return cri.WrongLabels
	case m.port:
		return cri.PortTaken
	case m.taints:
		return cri.Tainted
	}
	return ""
}

// amounts has a number of pods, millicores and bytes, in the order in which admission checks them.
type amounts [3]int64

var shortages = [len(amounts{})]cri.Reason{cri.OutOfPods, cri.OutOfCPU, cri.OutOfMemory}

func amountsOf(r spec.Resources) amounts { return amounts{1, r.MilliCPU, r.Memory} }

// shortage is the first resource of which there is any, or "".
func (a amounts) shortage() cri.Reason {
	for i, n := range a {
		if n > 0 {
			return shortages[i]
		}
	}
	return ""
}

// inactive stands for isPodInactive. A pod that was removed by force counts as gone even while it runs.
func (p *pod) inactive() bool {
	ended := p.spec.Status.Phase.Terminal() || (p.cached && p.status.Phase.Terminal())
	return !p.desired || p.terminated || (ended && !p.terminating)
}

// loadBeside stands for getAllocatedPods.
func (l *Loop) loadBeside(candidate *pod) (load api.Load) {
	for _, r := range l.resting {
		if r.desired {
			load.Add(r.Template)
		}
	}
	for _, p := range l.pods {
		if p != candidate && p.takesRoom() {
			load.Add(p.allocatedTemplate())
		}
	}
	return load
}

func (p *pod) takesRoom() bool { return !p.inactive() && (p.allocated || !p.loop.Config.InPlaceResize) }

// examine stands for generalFilter, with t in place of the pod's template.
func (l *Loop) examine(p *pod, t *api.Template, load *api.Load) misfit {
	room := l.Room()
	lack := func(request, used, capacity int64) int64 {
		if request == 0 || capacity == 0 {
			return 0
		}
		return max(request+used-capacity, 0)
	}
	m := misfit{labels: !room.Selects(t), port: load.Clashes(t), short: amounts{
		int64(max(load.Pods+1-room.MaxPods, 0)),
		lack(t.Requests.MilliCPU, load.Requests.MilliCPU, room.Capacity.MilliCPU),
		lack(t.Requests.Memory, load.Requests.Memory, room.Capacity.Memory),
	}}
	if len(room.Taints) > 0 && !p.static() {
		_, m.taints = api.Untolerated(room.Taints, p.spec.Tolerations(), corev1.TaintEffectNoExecute)
	}
	return m
}

// appeal is the rest of predicateAdmitHandler.Admit, for a pod that may not fit. It blocks the
// loop until it calls decided, with no refusal if the pod is admitted. With no Node, it asks the runtime to describe one.
func (l *Loop) appeal(p *pod, t *api.Template, decided func(refusal cri.Reason)) {
	if l.CachedNode() == nil {
		l.Thread.After(l.Config.Runtime, func() { l.judge(p, t, decided) })
		return
	}
	l.judge(p, t, decided)
}

// judge counts the other pods once, at the start.
func (l *Loop) judge(p *pod, t *api.Template, decided func(refusal cri.Reason)) {
	load := l.loadBeside(p)
	m, node := l.examine(p, t, &load), l.CachedNode()
	if m != (misfit{labels: true}) || !l.Config.RefetchNode || l.Client == nil {
		l.handleAdmissionFailure(p, m, decided)
		return
	}
	key := l.Client.Store().Key(spec.Ref{Kind: spec.KindNode, Name: p.spec.Node})
	if node != nil {
		key = node.Key
	}
	l.Client.Call(l.Thread, api.Get(key), func(fetched api.Object, err error) {
		if err == nil {
			l.Fetched(api.As[*api.Node](fetched))
			m = l.examine(p, t, &load)
		}
		l.handleAdmissionFailure(p, m, decided)
	})
}

// handleAdmissionFailure makes room for a critical pod that lacks nothing else.
func (l *Loop) handleAdmissionFailure(p *pod, m misfit, decided func(refusal cri.Reason)) {
	switch {
	case m.fits() || !p.critical():
		decided(cmp.Or(m.short.shortage(), m.reason()))
	case m.reason() != "":
		decided(m.reason())
	default:
		l.preempt(p, m.short, decided)
	}
}

// reject stands for rejectPod. Whatever runs of the pod is left to housekeeping.
func (p *pod) reject(refusal cri.Reason) {
	p.refusal = refusal
	p.loop.Reject(p.spec.Pod, refusal)
	p.storeStatus(api.PodStatus{Phase: api.Failed, Reason: statusReasons[refusal], Observed: generationsPast(p.spec.Pod)}, p.spec.Deleting())
	p.awaitDeadline()
	p.loop.DueForCleanup()
}

// admissionOrder sorts a batch by the second of its pods' creation, of which static pods have
// none. Ties are in map order, which is put to the chooser only if not all of the pods fit.
func (l *Loop) admissionOrder(batch []source.Pod) []source.Pod {
	if len(batch) == 0 || (len(batch) == 1 && !slices.Contains(l.restingUIDs, batch[0].UID)) {
		return batch
	}
	batch = slices.Clone(batch)
	created := func(p source.Pod) int64 { return int64(p.Created) }
	if l.allFit(batch) {
		batch = slices.DeleteFunc(batch, l.readmit)
	} else {
		timing.Shuffle(l.Thread, batch)
		created = func(p source.Pod) int64 { return int64(l.wholeSecond(p.Created)) }
	}
	if l.handling == spec.SourceAPI {
		slices.SortStableFunc(batch, func(a, b source.Pod) int { return cmp.Compare(created(a), created(b)) })
	}
	return batch
}

func (l *Loop) allFit(batch []source.Pod) bool {
	load := l.loadBeside(nil)
	for _, from := range batch {
		t := from.Template
		if i := slices.Index(l.uids, from.UID); i >= 0 && l.pods[i].allocated && l.pods[i].requests != t.Requests {
			return false
		}
		if from.Mirrors != 0 {
			continue
		}
		if load.Fit(t, l.Room()) != api.Fits {
			return false
		}
		load.Add(t)
	}
	return true
}
