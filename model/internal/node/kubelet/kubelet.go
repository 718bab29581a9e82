// Package kubelet models the kubelet: its readiness gate and node informer, and the sync loops,
// admission, pod workers and status manager of 2014 to 2016. Today's are in package podsync.
package kubelet

import (
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/node/cri"
	"example.com/simrun/model/internal/node/kubelet/podsync"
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
	// ServiceFeed is nil unless the kubelet's list of Services could fail.
	ServiceFeed *api.Feed
	Witness

	// checkpoint is the last life's loop, whose allocations are on the disk, or nil.
	checkpoint *podsync.Loop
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
	gate    gate
	node    nodeCache
	// services is nil if ServiceFeed is.
	services *serviceCache
	handler  podHandler
}

// podHandler is the sync loop and all that it drives.
type podHandler interface {
	// Update handles a message, and ends by waiting on the kubelet's inputs.
	Update(source.Update)
	// Cleaning is how much is left of a cleanup that has nothing to find, and so is not played.
	Cleaning() time.Duration
	// DueForCleanup hears that there may be something to kill or forget.
	DueForCleanup()
	// NodeArrived hears that the node informer has had the Node for the first time.
	NodeArrived()
	// Idle reports whether it has dealt with all that it has been told.
	Idle() bool
}

// Start runs a new kubelet on m. A settled one has been running since before the
// start, and has dealt with all of its pods.
func Start(m *Machine, settled bool) *Kubelet {
	k := &Kubelet{Machine: m, thread: m.Process.Thread(), loop: m.Loop.Thread()}
	k.inputs = k.loop.Select(m.Config.Step)
	k.updates = sim.Receive(k.inputs, source.Buffer, k.receive)
	k.sources = source.NewPodConfig(k.thread, m.Config, k.updates, k.checkGate)
	k.sources.Refused = k.refused
	for _, origin := range m.Origins {
		k.sources.Register(origin, m.Client.Store().PodsOn(m.Name()), settled)
	}
	k.watchNode(settled)
	k.watchServices(settled)
	if m.Config.PodLifecycle == spec.LifecycleFull && m.Config.SyncLoop == spec.LoopHousekeeping {
		k.handler = k.startPodSync(settled)
	} else {
		k.handler = startBasic(k, settled)
	}
	return k
}

func (k *Kubelet) receive(u source.Update) {
	if wait := k.handler.Cleaning(); wait > 0 {
		k.loop.After(timing.Fixed(wait), func() { k.take(u) })
		return
	}
	k.take(u)
}

func (k *Kubelet) take(u source.Update) {
	sim.Emit(k.thread, sim.Kind(spec.ConfigTaken), k.thread.Name(), takenNote{u})
	k.Delivered(k.Name(), u, !k.gate.consumed.Has(source.SetOf(u.Source)))
	k.handler.Update(u)
}

func (k *Kubelet) refused(static *api.Pod) {
	k.Rejected(k.Name(), static, cri.Why{Reason: cri.Refused})
}

func (k *Kubelet) announceRejection(pod *api.Pod, reason cri.Reason) {
	cause := sim.Emit(k.thread, sim.Kind(spec.PodRejected), pod.Key.Path, rejectNote{pod.Key, reason})
	k.Rejected(k.Name(), pod, cri.Why{Reason: reason})
	k.thread.Kernel().Because(cause)
}

// Idle reports whether the kubelet has read, consumed and acted on everything.
func (k *Kubelet) Idle() bool {
	return k.updates.Len() == 0 && k.inputs.Blocked() && k.sources.Current() && k.handler.Idle()
}
