package node

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/klog/v2"

	"example.com/simrun/model/internal/annotate"
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/node/cri"
	"example.com/simrun/model/internal/node/source"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// beliefs is what a life has been seen to think of its pods, and to decide about them.
type beliefs struct {
	pods map[types.UID]*belief
	// uids has the latest of each name.
	uids map[klog.ObjectRef]types.UID
	// containers and sandboxes have the decisions of a sync that leave the pod wanted.
	containers map[string]*decision
	sandboxes  map[klog.ObjectRef]*decision
	// lastTaken is the event of the update that the sync loop took last.
	lastTaken sim.EventID
	// orphans are those of a cleanup that has yet to be reported.
	orphans []types.UID
}

func newBeliefs() beliefs {
	return beliefs{
		pods: map[types.UID]*belief{}, uids: map[klog.ObjectRef]types.UID{},
		containers: map[string]*decision{}, sandboxes: map[klog.ObjectRef]*decision{},
	}
}

// belief is about one of the kubelet's own UIDs.
type belief struct {
	// known is the version that the sync loop has, or nil.
	known *api.Pod
	// cause is the latest event that bears on what is to run.
	cause sim.EventID
	// refusal is nil unless it was rejected at admission, and end unless it is being terminated.
	refusal, end *decision
	// backOff is the last one that was reported.
	backOff string
	// deferred is set while a resize that has been reported is put off.
	deferred bool
}

type decision struct {
	why   cri.Why
	cause sim.EventID
}

func (b *beliefs) pod(uid types.UID) *belief {
	if b.pods[uid] == nil {
		b.pods[uid] = &belief{}
	}
	return b.pods[uid]
}

func (b *beliefs) condemned(uid types.UID) bool { return b.pod(uid).end != nil }

// believe follows an update that the sync loop has taken.
func (l *life) believe(uid types.UID, pod *api.Pod, op source.Op) {
	if pod.Mirrors != 0 {
		return
	}
	b := l.pod(uid)
	if op != source.OpReconcile {
		b.cause = l.lastTaken
	}
	if op == source.OpAdd {
		b.refusal = nil
	}
	if op == source.OpRemove {
		b.known = nil
		annotate.Belief(l.Kernel, l.thread.Name(), pod.Key.Path, "")
		return
	}
	if b.known == nil || api.Describe(b.known) != api.Describe(pod) {
		annotate.Belief(l.Kernel, l.thread.Name(), pod.Key.Path, api.Describe(pod))
	}
	b.known = pod
}

func (l *life) decide(reason cri.Reason, site string, cause sim.EventID) *decision {
	return &decision{cause: cause, why: cri.Why{Reason: reason, Decision: &cri.Decision{Site: site, Heard: l.heard()}}}
}

// heard says what the sync loop last took from each source.
func (l *life) heard() string {
	var parts []string
	for _, in := range l.inlets {
		switch {
		case in.taken.Op == "":
			parts = append(parts, "nothing from "+string(in.Kind))
		case in.takenAt == 0:
			parts = append(parts, "from "+string(in.Kind)+" before the start")
		default:
			parts = append(parts, in.taken.String()+" at "+spec.FormatDuration(in.takenAt.Truncate(time.Millisecond)))
		}
	}
	return strings.Join(parts, " and ")
}

// Cause implements [shim.Kubelet].
func (l *life) Cause(uid types.UID) sim.EventID { return l.pod(uid).cause }

// Lost implements [shim.Kubelet].
func (l *life) Lost(uid types.UID) { l.pod(uid).cause = l.Kernel.Cause() }

// Why implements [shim.Kubelet]. A sync that has condemned a container goes on to kill it, though the pod's end be asked for meanwhile.
func (l *life) Why(pod klog.ObjectRef, uid types.UID, containerID string) (cri.Why, sim.EventID) {
	d := cmp.Or(l.containers[containerID], l.pod(uid).end, l.sandboxes[pod], &decision{why: cri.Why{Reason: cri.Sandboxed}})
	return d.why, cmp.Or(d.cause, l.Cause(uid))
}

// sweep reports the orphans of one cleanup, and has the kubelet's decision about each follow from that.
func (l *life) sweep(site string) {
	orphans := l.orphans
	l.orphans = nil
	running := 0
	for c := range l.shim.Running {
		if slices.Contains(orphans, c.UID) && !c.Stopping {
			running++
		}
	}
	cause := cmp.Or(l.pod(orphans[0]).cause, l.gate.opened)
	if running > 0 {
		text := "finds " + annotate.Count(running, "container") + " that it does not want"
		if l.unheard() != 0 {
			text += ", having heard nothing from " + l.unheard().String()
		}
		l.Kernel.Because(cause)
		cause = sim.Emit(l.thread, sim.Kind(spec.KubeletSwept), l.thread.Name(), sim.Text(text))
	}
	for _, uid := range orphans {
		b := l.pod(uid)
		b.end = l.decide(cri.Unknown, site, cause)
		if b.refusal != nil {
			b.end.why = b.refusal.why
		} else {
			b.end.why.Unheard = l.unheard()
		}
	}
}
