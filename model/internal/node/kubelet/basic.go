package kubelet

import (
	"slices"
	"time"

	"example.com/simrun/model/internal/annotate"
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/node/cri"
	"example.com/simrun/model/internal/node/source"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// basic is the kubelet of spec.LifecycleBasic, and of the snapshot loops. It runs a pod's main
// container alone, with no probe or hook, and restarts it always.
type basic struct {
	*Kubelet
	syncer syncLoop
	status statusManager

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

func startBasic(frame *Kubelet, settled bool) *basic {
	k := &basic{Kubelet: frame}
	k.status.kubelet = k
	if settled {
		k.recall()
	}
	k.startGate(settled)
	if k.Config.SyncLoop == spec.LoopHousekeeping {
		k.syncer = startHousekeepingLoop(k, settled)
	} else {
		k.syncer = startSnapshotLoop(k, settled)
	}
	k.Runtime.Listener = k.containerChanged
	k.inputs.Wait()
	return k
}

// Update implements [podHandler].
func (k *basic) Update(u source.Update) { k.syncer.update(u) }

// DueForCleanup implements [podHandler].
func (k *basic) DueForCleanup() { k.syncer.dueForCleanup() }

// NodeArrived implements [podHandler].
func (k *basic) NodeArrived() {}

// Cleaning implements [podHandler].
func (k *basic) Cleaning() time.Duration { return 0 }

// Idle implements [podHandler].
func (k *basic) Idle() bool {
	return k.calls == 0 && k.status.idle() && k.syncer.idle() && !slices.ContainsFunc(k.pods.all, (*pod).working)
}

// holdBack is spare for containers.
func (k *basic) holdBack(spared ...*cri.Container) {
	if len(spared) > 0 {
		k.spare(spared[0].Pod, len(spared))
	}
}

// recall gives a settled kubelet the pods that it has long been running.
func (k *basic) recall() {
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
func (k *basic) remember(from source.Pod) *pod {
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
func (k *basic) forget(p *pod) {
	p.desired, p.refusal = false, ""
	annotate.Belief(k.thread.Kernel(), k.thread.Name(), p.spec.Key.Path, "")
}

// containerChanged stands for a blocking stop call's return, for the probe
// manager, and for what PLEG will find.
func (k *basic) containerChanged(c *cri.Container) {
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
