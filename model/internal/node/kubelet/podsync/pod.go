package podsync

import (
	"slices"

	"example.com/simrun/model/internal/annotate"
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/node/cri"
	"example.com/simrun/model/internal/node/source"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// pod is all that the kubelet holds about one UID.
type pod struct {
	loop *Loop
	uid  api.UID
	// spec is the latest version heard of: from a source, or else from the runtime or the checkpoint.
	spec source.Pod
	// desired is whether the pod manager has the pod.
	desired bool
	// refusal is why admission turned it down, if it did.
	refusal cri.Reason
	// record is nil while the runtime has none.
	record *cri.Pod
	// containers follows the template's.
	containers []container
	room       [1]container

	allocation
	change
	worker
	report

	// stage is what the worker does when resume is next called.
	stage  func(*pod)
	resume func()
	// queued is its time in the work queue.
	queued sim.Timer
}

// container is what the kubelet holds about one of a pod's containers.
type container struct {
	pod   *pod
	index int
	observed
	// reported is the run that the status manager's copy is of, or nil.
	reported *cri.Run
	// removed is its last run, if that was removed after the pod had terminated.
	removed *cri.Run
	// backedOff stands for its entry in the reason cache: its last start was put off.
	backedOff bool
	// probers is nil until a container that has a probe is synced.
	probers *probers
	action
	stop stop
}

// observed is a container as the pod cache has it. With no run, it is waiting.
type observed struct {
	run   *cri.Run
	state api.ContainerState
}

func (p *pod) static() bool { return p.spec.Source != spec.SourceAPI }

// expectant reports whether the kubelet has more to do about the pod, with no further news.
func (p *pod) expectant() bool {
	if p.busy || (p.pending != nil && !p.finished) {
		return true
	}
	return p.exists && !p.terminated && slices.ContainsFunc(p.containers, func(c container) bool {
		return c.backedOff || c.probers.awake() || (c.run != nil && !c.run.Gone && c.run.Lifetime != sim.Never)
	})
}

// definition is the container as a version of its pod has it.
func (c *container) definition(pod *api.Pod) *api.Container { return &pod.Template.Containers[c.index] }

func (c *container) role() api.Role { return c.definition(c.pod.spec.Pod).Role }

// handlers has the container's probes and hook, which no edit can change.
func (c *container) handlers() *api.Container { return c.definition(c.pod.spec.Pod) }

func (l *Loop) find(uid api.UID) *pod {
	if i := slices.Index(l.uids, uid); i >= 0 {
		return l.pods[i]
	}
	return l.rouse(uid)
}

// entry finds or makes what is held about a pod.
func (l *Loop) entry(from source.Pod) *pod {
	if p := l.find(from.UID); p != nil {
		return p
	}
	return l.add(from)
}

func (l *Loop) add(from source.Pod) *pod {
	p := &pod{loop: l, uid: from.UID, spec: from}
	p.containers = p.room[:]
	if n := len(from.Template.Containers); n > 1 {
		p.containers = make([]container, n)
	}
	for i := range p.containers {
		p.containers[i].pod, p.containers[i].index = p, i
	}
	l.pods, l.uids = append(l.pods, p), append(l.uids, p.uid)
	return p
}

// remember stands for podManager.UpdatePod.
func (l *Loop) remember(from source.Pod) *pod {
	p, k := l.entry(from), l.Thread.Kernel()
	if annotate.On(k) && (!p.desired || api.Describe(p.spec.Pod) != api.Describe(from.Pod)) {
		l.believe(from.Pod)
	}
	p.spec, p.desired = from, true
	if p.static() {
		l.translate(p)
	}
	return p
}

func (l *Loop) believe(pod *api.Pod) {
	if k := l.Thread.Kernel(); annotate.On(k) {
		annotate.Belief(k, l.Thread.Name(), pod.Key.Path, api.Describe(pod))
	}
}

// forget stands for podManager.RemovePod.
func (p *pod) forget() {
	p.desired = false
	annotate.Belief(p.loop.Thread.Kernel(), p.loop.Thread.Name(), p.spec.Key.Path, "")
}

// dropUnused lets go of the pods that nothing refers to.
func (l *Loop) dropUnused() {
	before := len(l.pods)
	l.pods = slices.DeleteFunc(l.pods, func(p *pod) bool {
		return !p.desired && !p.exists && !p.cached && !p.allocated && p.record == nil && !p.collected
	})
	if len(l.pods) == before {
		return
	}
	l.uids = l.uids[:0]
	for _, p := range l.pods {
		l.uids = append(l.uids, p.uid)
	}
}

// after has the pod's worker go on with a stage, once some time has passed.
func (p *pod) after(wait sim.Latency, stage func(*pod)) {
	if p.resume == nil {
		p.resume = func() { p.stage(p) }
	}
	p.stage = stage
	p.loop.Thread.After(wait, p.resume)
}

// emit reports something that the kubelet does about the pod.
func (p *pod) emit(kind spec.Event, before, after string) {
	sim.Emit(p.loop.Thread, sim.Kind(kind), p.spec.Key.Path, podNote{before, p.spec.Key, after})
}

type podNote struct {
	before string
	pod    *api.Key
	after  string
}

func (n podNote) String() string { return n.before + n.pod.Path + n.after }
