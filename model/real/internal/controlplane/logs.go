package controlplane

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/klog/v2"
	"k8s.io/kubernetes/pkg/controller/nodelifecycle"

	"example.com/simrun/model/internal/host/guest"
	"example.com/simrun/model/real/internal/world"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// milestones has the log calls that stand for the models' events. None may block.
var milestones = map[string]func(*life, *world.Entry){
	"Unable to schedule pod; no fit; waiting": func(l *life, e *world.Entry) {
		pod := named(e, spec.KindPod)
		l.emit(spec.PodUnschedulable, pod, fmt.Sprint("finds no node for ", pod, ": ", e.Value("err")))
	},
	"PodGC is force deleting Pod": func(l *life, e *world.Entry) {
		pod := named(e, spec.KindPod)
		l.emit(spec.PodCollected, pod, "collects "+pod)
	},
	"Controller detected that all Nodes are not-Ready. Entering master disruption mode": func(l *life, _ *world.Entry) {
		l.emit(spec.ZoneDisrupted, l.process.name, "finds no node ready, and stops evicting")
	},
	"Controller detected that zone is now in new state": func(l *life, e *world.Entry) {
		if e.Value("newState") == partialDisruption {
			l.emit(spec.ZoneDisrupted, l.process.name, "finds most of a zone unready, and slows or stops evicting there")
		}
	},
	"Node hasn't been updated": func(l *life, e *world.Entry) {
		// It is said of every condition, at every pass.
		if condition := e.Value("currentCondition").(*corev1.NodeCondition); condition.Type == corev1.NodeReady && condition.Status != corev1.ConditionUnknown {
			node := named(e, spec.KindNode)
			l.emit(spec.NodeUnreachable, node, "has heard nothing from "+node+" within its grace")
		}
	},
}

const partialDisruption = nodelifecycle.ZoneState("PartialDisruption")

func (l *life) logged(e *world.Entry) {
	if milestone := milestones[e.Message]; milestone != nil {
		milestone(l, e)
	}
}

// named is the object that a log call gives under the name of its kind.
func named(e *world.Entry, kind spec.Kind) string {
	ref := e.Value(string(kind)).(klog.ObjectRef)
	return spec.Ref{Kind: kind, Namespace: ref.Namespace, Name: ref.Name}.String()
}

func (l *life) emit(kind spec.Event, object, text string) {
	l.Post(nil, guest.PhaseGate, "", func() {
		l.Kernel.Because(0)
		sim.EmitAs(l.Kernel, l.process.name, sim.Kind(kind), object, sim.Text(text))
	})
}
