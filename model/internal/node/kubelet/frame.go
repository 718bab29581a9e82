package kubelet

import (
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/node/cri"
	"example.com/simrun/model/internal/node/kubelet/podsync"
	"example.com/simrun/model/internal/node/source"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

func (k *Kubelet) startPodSync(settled bool) *podsync.Loop {
	k.startGate(settled)
	host := podsync.Host{Config: k.Config, Thread: k.thread, Inputs: k.inputs, Runtime: k.Runtime, Frame: frame{k}}
	if k.NodeFeed != nil {
		host.Client = k.Client
	}
	if settled {
		k.checkpoint = podsync.Settled(host, k.sources.Snapshot().Pods)
	} else {
		k.checkpoint = podsync.Start(host, k.checkpoint)
	}
	return k.checkpoint
}

// frame implements [podsync.Frame].
type frame struct{ *Kubelet }

func (f frame) GateOpen() bool                         { return f.gate.open }
func (f frame) MayKill(from spec.Source) bool          { return f.mayKill(from) }
func (f frame) Consumed(from spec.Source)              { f.consumed(from) }
func (f frame) Reject(pod *api.Pod, reason cri.Reason) { f.announceRejection(pod, reason) }
func (f frame) Room() *api.Room                        { return &f.node.room }
func (f frame) Fetched(node *api.Node)                 { f.node.heard(node) }

func (f frame) HoldBack(spared ...*api.Pod) {
	if len(spared) > 0 {
		f.spare(spared[0], len(spared))
	}
}

func (f frame) Swept(orphans int) source.Set {
	unheard := f.sources.Registered() &^ f.gate.consumed
	sim.Emit(f.thread, sim.Kind(spec.KubeletSwept), f.thread.Name(), sweepNote{orphans, f.updates.Len(), unheard})
	return unheard
}

func (f frame) NewMirror(static source.Pod) *api.Pod {
	mirror := Mirror(f.Client.Store(), static)
	mirror.Owners = f.CachedNode().AsController()
	return mirror
}
