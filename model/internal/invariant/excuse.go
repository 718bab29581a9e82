package invariant

import (
	"slices"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/node/cri"
	"example.com/simrun/model/internal/node/source"
	"example.com/simrun/model/internal/truth"
	"example.com/simrun/scenarios/spec"
)

// excuses sets each true withdrawal beside what has been delivered to the kubelet's
// present life. An API pod that is deleted is never wanted again, so it needs none.
type excuses struct {
	*Run
	// byNode has at most one for each version of a pod.
	byNode map[string][]*excuse
}

// excuse is about one version of a pod: a UID and a spec.
type excuse struct {
	source.Pod
	// owed counts its withdrawals that no kill has answered.
	owed int
	// since is the store's version at the first of them. An older spec is no news of one.
	since api.Version
	// removed is set if its source has since held nothing of that name.
	removed bool
	news    news
}

// news is how far a withdrawal has got.
type news uint8

const (
	unheard news = iota
	// heard means that it is the last thing that the kubelet was told of the pod.
	heard
	// answered is heard, once there has been a kill.
	answered
	// overtaken means that the kubelet heard of it, and then of the pod's return.
	overtaken
)

func (e *excuses) attach(run *Run) {
	e.Run = run
	run.OnWrite(e.written)
	run.OnManifest(e.manifestWritten)
	run.OnKubeletStart(e.kubeletStarted)
	run.OnDelivery(e.delivered)
}

// begin sets up what most runs never need.
func (e *excuses) begin() {
	e.byNode = map[string][]*excuse{}
	e.OnCorruption(func(pod *api.Pod) { e.lapse(pod.Node) })
	e.OnStep(func() {
		for node := range e.byNode { //maporder:ok each lapses by itself
			e.lapse(node)
		}
	})
}

// assignedAs is what its source has made of a pod on the same node: itself, an edit of
// it, or nil. An edit gives a static pod a new UID.
func (e *excuses) assignedAs(pod source.Pod) *api.Pod {
	now := e.Assigned(pod.Key)
	if now == nil || now.Node != pod.Node {
		return nil
	}
	if now.UID == pod.UID || (pod.Source != spec.SourceAPI && e.Static(pod.Key) != nil && e.Pod(pod.Key).Source == pod.Source) {
		return now
	}
	return nil
}

func (e *excuses) find(pod *api.Pod) *excuse {
	for _, x := range e.byNode[pod.Node] {
		if e.SameRun(x.Pod.Pod, pod) {
			return x
		}
	}
	return nil
}

func (e *excuses) open(pod source.Pod, since api.Version) *excuse {
	x := e.find(pod.Pod)
	if x == nil {
		if e.byNode == nil {
			e.begin()
		}
		x = &excuse{Pod: pod, since: since}
		e.byNode[pod.Node] = append(e.byNode[pod.Node], x)
	}
	return x
}

func (e *excuses) written(w *truth.Write) {
	old, pod := w.Before.Pod, w.After.Pod
	if old != nil && pod != nil && !e.SameRun(old, pod) && old.Node != "" && old.Mirrors == 0 {
		e.open(source.Pod{Pod: old, Source: spec.SourceAPI}, w.Version).owed++
	}
}

func (e *excuses) manifestWritten(w truth.ManifestWrite) {
	if w.Old == nil || e.SameRun(w.Old, w.New) {
		return
	}
	e.open(source.Pod{Pod: w.Old, Source: w.Source}, 0).owed++
	for _, x := range e.byNode[w.Old.Node] {
		x.removed = x.removed || (w.New == nil && x.Key == w.Old.Key && x.Source == w.Source)
	}
}

// kubeletStarted forgets all that an earlier life heard, or might have.
func (e *excuses) kubeletStarted(n *truth.Node) {
	delete(e.byNode, n.Name)
	for _, i := range n.Instances {
		e.oweIfWithdrawn(source.Pod{Pod: i.Pod, Source: i.Source})
	}
}

// oweIfWithdrawn allows for a version that a kubelet has, whose withdrawal may be older
// than that kubelet.
func (e *excuses) oweIfWithdrawn(pod source.Pod) {
	if pod.Source == spec.SourceAPI && e.Store.Get(pod.Key) == pod.Pod {
		return
	}
	now := e.assignedAs(pod)
	if e.SameRun(now, pod.Pod) || (now == nil && pod.Source == spec.SourceAPI) {
		return
	}
	var since api.Version
	if pod.Source == spec.SourceAPI {
		since = pod.Version
	}
	x := e.open(pod, since)
	x.owed, x.removed = max(x.owed, 1), x.removed || now == nil
}

func (e *excuses) delivered(d truth.Delivery) {
	for _, x := range e.byNode[d.Node] {
		e.follow(x, &d)
	}
	for _, pod := range d.Pods {
		if pod.Mirrors == 0 && d.Op != source.OpRemove {
			e.oweIfWithdrawn(pod)
		}
	}
}

func (e *excuses) follow(x *excuse, d *truth.Delivery) {
	i := slices.IndexFunc(d.Pods, func(p source.Pod) bool { return p.Key == x.Key && p.Source == x.Source && p.Mirrors == 0 })
	switch {
	case i < 0:
		x.hearIf(x.removed && d.Lists(source.SetOf(x.Source)))
	case d.Op == source.OpRemove:
		x.hearIf(x.Source != spec.SourceAPI && d.Pods[i].UID == x.UID)
	case !e.SameRun(d.Pods[i].Pod, x.Pod.Pod):
		x.hearIf(d.Pods[i].Version >= x.since)
	case x.news == heard:
		x.news = overtaken
	case x.news == answered:
		x.news = unheard
	}
}

// hearIf takes a message that may tell of a withdrawal. It cannot unless there was one.
func (x *excuse) hearIf(tells bool) {
	if tells && x.owed > 0 && x.news != answered {
		x.news = heard
	}
}

// lapse forgets the withdrawals that have been undone, if the node's kubelet has
// nothing left to hear or do.
func (e *excuses) lapse(node string) {
	if len(e.byNode[node]) == 0 || !e.KubeletIdle(node) {
		return
	}
	e.byNode[node] = slices.DeleteFunc(e.byNode[node], func(x *excuse) bool {
		now := e.assignedAs(x.Pod)
		return e.SameRun(now, x.Pod.Pod) || (now == nil && x.Source == spec.SourceAPI)
	})
}

// spend reports whether a kill answers a withdrawal that the kubelet has heard of. A
// rejection answers none. The kubelet's own reason can count against it, but never for it.
func (e *excuses) spend(kill truth.Kill) bool {
	x := e.find(kill.Pod)
	if x == nil || kill.Rejected {
		return false
	}
	switch reason := kill.Why.Reason; {
	case x.news == answered:
	case x.news == heard:
		x.owed, x.news = x.owed-1, answered
	case x.news == overtaken && (reason == cri.Outdated || (x.Source != spec.SourceAPI && (reason == cri.Removed || reason == cri.Unknown))):
		x.owed, x.news = x.owed-1, unheard
	default:
		return false
	}
	return true
}
