// Package kubelet models the kubelet: its sync loops, readiness gate, admission,
// pod workers, PLEG and status manager.
package kubelet

import (
	"slices"

	"example.com/simrun/model/internal/annotate"
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/node/cri"
	"example.com/simrun/model/internal/node/source"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// Machine is everything of a node that a kubelet's restart leaves alone.
type Machine struct {
	// Declared is the Node as the kubelet's own flags describe it.
	Declared *api.Node
	Config   *timing.Config
	Process  *sim.Process
	// Loop is the part of Process that runs the sync loop.
	Loop    *sim.Process
	Client  *api.Client
	Runtime *cri.Runtime
	Origins []*source.Origin
	// NodeFeed is nil if the node has no API source.
	NodeFeed *api.Feed
	Witness
}

// Witness is told what reaches a node's kubelet, and what that turns down.
type Witness interface {
	// Delivered is told of each message that the sync loop takes, before it is handled.
	// first says that this life has had no other from its source.
	Delivered(node string, u source.Update, first bool)
	// Rejected is told of each pod that the kubelet refuses to run.
	Rejected(node string, pod *api.Pod, why cri.Why)
}

// Name is the node's name.
func (m *Machine) Name() string { return m.Declared.Key.Name }

// Kubelet is one life of a node's kubelet.
type Kubelet struct {
	*Machine
	thread  sim.Thread
	loop    sim.Thread
	inputs  *sim.Select
	updates *sim.Chan[source.Update]
	sources *source.PodConfig
	syncer  syncLoop
	gate    gate
	node    nodeCache
	status  statusManager

	pods    podList
	mirrors source.Pods
	calls   int // requests about mirror pods that await a reply
}

// syncLoop is one of the generations of the sync loop.
type syncLoop interface {
	// update handles a message, and ends by waiting on the kubelet's inputs.
	update(source.Update)
	// died hears that a container is gone. The pod is nil if it is unknown, or if
	// its worker knows already.
	died(*pod)
	// dueForCleanup hears that there may be something to kill or forget.
	dueForCleanup()
	// retry asks for a pod to be synced again after a wait.
	retry(*pod, sim.Latency)
	// idle reports whether the loop has dealt with all that it has been told.
	idle() bool
}

// Start runs a new kubelet on m. A settled one has been running since before the
// start, and has dealt with all of its pods.
func Start(m *Machine, settled bool) *Kubelet {
	k := &Kubelet{Machine: m, thread: m.Process.Thread(), loop: m.Loop.Thread()}
	k.status.kubelet = k
	k.inputs = k.loop.Select(m.Config.Step)
	k.updates = sim.Receive(k.inputs, source.Buffer, k.receive)
	k.sources = source.NewPodConfig(k.thread, m.Config, k.updates, k.checkGate)
	for _, origin := range m.Origins {
		k.sources.Register(origin, m.Client.Store().PodsOn(m.Name()), settled)
	}
	k.watchNode(settled)
	if settled {
		k.recall()
	}
	k.startGate(settled)
	if m.Config.SyncLoop == spec.LoopHousekeeping {
		k.syncer = startHousekeepingLoop(k, settled)
	} else {
		k.syncer = startSnapshotLoop(k, settled)
	}
	m.Runtime.Listener = k.containerChanged
	k.inputs.Wait()
	return k
}

// recall gives a settled kubelet the pods that it has long been running.
func (k *Kubelet) recall() {
	all := k.sources.Snapshot().Pods
	k.pods.reserve(len(all))
	for _, from := range all {
		if from.Mirrors != 0 {
			k.mirrors = k.mirrors.With(from.Key, from.Pod)
			continue
		}
		k.remember(from).state = syncing
	}
}

func (k *Kubelet) receive(u source.Update) {
	sim.Emit(k.thread, sim.Kind(spec.ConfigTaken), k.thread.Name(), takenNote{u})
	k.Delivered(k.Name(), u, !k.gate.consumed.Has(source.SetOf(u.Source)))
	k.syncer.update(u)
}

// Idle reports whether the kubelet has read, consumed and acted on everything.
func (k *Kubelet) Idle() bool {
	return k.calls == 0 && k.updates.Len() == 0 && k.inputs.Blocked() && k.status.idle() && k.syncer.idle() &&
		k.sources.Current() && !slices.ContainsFunc(k.pods.all, (*pod).working)
}

// pod is all that the kubelet holds about one UID.
type pod struct {
	uid api.UID
	// spec is the latest version heard of.
	spec source.Pod
	// desired is whether the pod manager has the pod.
	desired bool
	// refusal is why admission or the port filter turned it down, if it did.
	refusal cri.Reason
	worker
	report
}

// runnable reports whether the pod's container should be up.
func (p *pod) runnable() bool { return p.desired && p.refusal == "" && p.spec.Active() }

func (p *pod) static() bool { return p.spec.Source != spec.SourceAPI }

// remember stands for podManager.UpdatePod.
func (k *Kubelet) remember(from source.Pod) *pod {
	p := k.pods.find(from.UID)
	if p == nil {
		p = k.pods.add(from.UID)
	}
	if annotate.On(k.thread.Kernel()) && (!p.desired || api.Describe(p.spec.Pod) != api.Describe(from.Pod)) {
		annotate.Belief(k.thread.Kernel(), k.thread.Name(), from.Key.Path, api.Describe(from.Pod))
	}
	p.spec, p.desired = from, true
	if !p.static() {
		p.heard(from.Pod)
	}
	return p
}

// forget stands for podManager.RemovePod.
func (k *Kubelet) forget(p *pod) {
	p.desired, p.refusal = false, ""
	annotate.Belief(k.thread.Kernel(), k.thread.Name(), p.spec.Key.Path, "")
}

// containerChanged stands for a blocking stop call's return, for the probe
// manager, and for what PLEG will find.
func (k *Kubelet) containerChanged(c *cri.Container) {
	if !k.thread.Alive() {
		return
	}
	p := k.pods.find(c.Pod.UID)
	if p != nil {
		k.status.check(p)
	}
	if !c.Gone {
		return
	}
	if p == nil || p.awaited != c {
		k.syncer.died(p)
		return
	}
	p.awaited = nil
	k.workSoon(p)
	k.syncer.died(nil)
}

type takenNote struct{ update source.Update }

func (n takenNote) String() string { return "takes up " + n.update.String() }
