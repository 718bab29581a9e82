package kubelet

import (
	"example.com/simrun/model/internal/annotate"
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/node/source"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// gate stands for sourcesReady, which holds back kills until the kubelet's view
// can be trusted. It has no timeout, and never shuts again.
type gate struct {
	// consumed is the sources from which the loop has handled a message.
	consumed source.Set
	open     bool
	// held is set once a kill has been put off, so that it is reported once.
	held bool
}

// GateLane names the lane of a kubelet's gate.
func GateLane(kubelet string) string { return kubelet + "/gate" }

func (k *Kubelet) startGate(settled bool) {
	if settled {
		k.gate.consumed = k.sources.Registered()
	}
	k.gate.open = k.allReady()
	k.showGate()
}

func (k *Kubelet) allReady() bool {
	all := k.sources.Registered()
	switch k.Config.SourcesReady {
	case spec.ReadyUnchecked:
		return true
	case spec.ReadyConfigSeen:
		return k.sources.Seen().Has(all)
	default:
		return k.sources.Seen().Has(all) && k.gate.consumed.Has(all)
	}
}

// mayKill reads the gate for a pod of the given source.
func (k *Kubelet) mayKill(from spec.Source) bool {
	if k.Config.SourcesReady == spec.ReadyPerSource {
		return k.gate.consumed.Has(source.SetOf(from))
	}
	return k.gate.open
}

// consumed stands for sourcesReady.AddSource, which follows a message's handler.
func (k *Kubelet) consumed(from spec.Source) {
	if set := source.SetOf(from); !k.gate.consumed.Has(set) {
		k.gate.consumed |= set
		k.checkGate()
		k.handler.DueForCleanup()
	}
}

func (k *Kubelet) checkGate() {
	if k.gate.open || !k.allReady() {
		return
	}
	k.gate.open = true
	sim.Emit(k.thread, sim.Kind(spec.GateOpened), GateLane(k.thread.Name()), sim.Text("counts every source as ready, which allows kills"))
	k.showGate()
	k.handler.DueForCleanup()
}

// spare reports that the gate has put off the kill of some pods.
func (k *Kubelet) spare(first *api.Pod, count int) {
	if !k.gate.held {
		k.gate.held = true
		sim.Emit(k.thread, sim.Kind(spec.GateHeld), GateLane(k.thread.Name()),
			heldNote{first.Key.Path, count - 1, k.sources.Registered() &^ k.gate.consumed})
	}
}

func (k *Kubelet) showGate() {
	kernel := k.thread.Kernel()
	if !annotate.On(kernel) {
		return
	}
	label, tone := "shut", sim.Waiting
	switch {
	case k.Config.SourcesReady == spec.ReadyUnchecked:
		label, tone = "no gate", sim.Healthy
	case k.gate.open:
		label, tone = "open", sim.Healthy
	case k.Config.SourcesReady == spec.ReadyPerSource:
		label = "by source"
	}
	annotate.State(kernel, GateLane(k.thread.Name()), label, tone)
}

type heldNote struct {
	pod     string
	others  int
	unheard source.Set
}

func (n heldNote) String() string {
	spared := n.pod
	if n.others > 0 {
		spared += " and " + annotate.Count(n.others, "other container")
	}
	return "leaves " + spared + " running, since its gate is shut until it hears from " + n.unheard.String()
}
