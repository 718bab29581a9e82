package node

import (
	"fmt"

	upstream "k8s.io/kubernetes/pkg/kubelet"
	"k8s.io/kubernetes/pkg/kubelet/config"

	"example.com/simrun/model/internal/annotate"
	"example.com/simrun/model/internal/node/kubelet"
	"example.com/simrun/model/real/internal/node/private"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// gate is what has been seen of the kubelet's sourcesReady.
type gate struct {
	open bool
	// held is set once a kill has been put off, so that it is reported once.
	held bool
	// opened is zero unless it is open.
	opened sim.EventID
}

// watchedGate asks the real gate whether it is open each time that the answer may change.
type watchedGate struct {
	config.SourcesReady
	life *life
}

func (l *life) watchGate(k *upstream.Kubelet) {
	ready := private.Field[config.SourcesReady](k, "sourcesReady")
	watched := watchedGate{*ready, l}
	*ready = watched
	watched.look()
}

func (g watchedGate) AddSource(name string) {
	g.SourcesReady.AddSource(name)
	g.life.post(func() { g.life.inlet(spec.Source(name)).consumed = true })
	g.look()
}

func (g watchedGate) look() {
	l := g.life
	if l.gate.open || !g.AllReady() {
		return
	}
	l.gate.open = true
	l.post(func() {
		l.Kernel.Because(l.lastTaken)
		l.gate.opened = l.emitGate(spec.GateOpened, "counts every source as ready, which allows kills")
		l.showGate()
	})
}

// holdBack hears that the shut gate has put off a cleanup or a kill.
func (l *life) holdBack() {
	for c := range l.shim.Running {
		if !l.gate.held && !c.Stopping && l.pod(c.UID).known == nil {
			l.gate.held = true
			l.Kernel.Because(l.pod(c.UID).cause)
			l.emitGate(spec.GateHeld, fmt.Sprintf("leaves %s running, since its gate is shut until it hears from %s", c.Pod.Key.Path, l.unheard()))
		}
	}
}

func (l *life) emitGate(kind spec.Event, text string) sim.EventID {
	return sim.Emit(l.thread, sim.Kind(kind), kubelet.GateLane(l.thread.Name()), sim.Text(text))
}

func (l *life) showGate() {
	label, tone := "shut", sim.Waiting
	if l.gate.open {
		label, tone = "open", sim.Healthy
	}
	annotate.State(l.Kernel, kubelet.GateLane(l.thread.Name()), label, tone)
}
