package manifest

import (
	"example.com/simrun/scenarios/internal/kubeyaml"
	"example.com/simrun/scenarios/internal/spec"
)

// defaulted is the fields that a set step can change, and whose values do not show
// whether a manifest gave them. It gives one if it has any of the paths.
var defaulted = []struct {
	field spec.KeptField
	paths []string
}{
	{"replicas", []string{"spec.replicas"}},
	{"minReadySeconds", []string{"spec.minReadySeconds"}},
	{"paused", []string{"spec.paused"}},
	{"strategy", []string{"spec.strategy.type", "spec.strategy.rollingUpdate"}},
	{"maxSurge", []string{"spec.strategy.rollingUpdate.maxSurge", rollingUpdatePath + ".maxSurge"}},
	{"maxUnavailable", []string{"spec.strategy.rollingUpdate.maxUnavailable", rollingUpdatePath + ".maxUnavailable", "spec.maxUnavailable", "spec.minAvailable"}},
	{"revisionHistoryLimit", []string{"spec.revisionHistoryLimit"}},
	{"updateStrategy", []string{"spec.updateStrategy.type", rollingUpdatePath}},
	{"partition", []string{rollingUpdatePath + ".partition"}},
	{"ordinals", []string{"spec.ordinals"}},
	{"parallelism", []string{"spec.parallelism"}},
	{"completions", []string{"spec.completions"}},
	{"backoffLimit", []string{"spec.backoffLimit"}},
	{"activeDeadlineSeconds", []string{"spec.activeDeadlineSeconds"}},
	{"podReplacementPolicy", []string{"spec.podReplacementPolicy"}},
	{"suspend", []string{"spec.suspend"}},
	{"unhealthyPodEvictionPolicy", []string{"spec.unhealthyPodEvictionPolicy"}},
	{"minAvailable", []string{"spec.minAvailable", "spec.maxUnavailable"}}, // either takes the other's place
	{"grace", []string{"spec.terminationGracePeriodSeconds", "spec.template.spec.terminationGracePeriodSeconds"}},
	{"type", []string{"spec.type"}},
	{"unschedulable", []string{"spec.unschedulable"}},
	{"taints", []string{"spec.taints"}},
	{"tolerations", []string{"spec.tolerations", "spec.template.spec.tolerations"}},
	{"progressDeadlineSeconds", []string{"spec.progressDeadlineSeconds"}},
	{"selector", []string{"spec.selector"}},
	{"publishNotReadyAddresses", []string{"spec.publishNotReadyAddresses"}},
	{"maxPods", []string{"status.allocatable.pods", "status.capacity.pods"}},
}

// Given is which of the fields with a default a manifest gives.
type Given uint32

func givenBy(o *kubeyaml.Object) (given Given) {
	for i, d := range defaulted {
		for _, path := range d.paths {
			if o.Gives(path) {
				given |= 1 << i
			}
		}
	}
	return given
}

// Omits reports whether the manifest of an object leaves out a field or, with a key, one
// entry of it.
func (g Given) Omits(object spec.Object, field spec.KeptField, key string) bool {
	for i, d := range defaulted {
		if d.field == field {
			return g&(1<<i) == 0
		}
	}
	w, _ := spec.WorkloadOf(object)
	t := w.Template
	switch o := object.(type) {
	case spec.Pod:
		t = o.Template
	case spec.Node:
		t = spec.Template{Labels: o.Labels, Requests: o.Capacity}
	}
	switch field {
	case "cpu":
		return t.Requests.MilliCPU == 0
	case "memory":
		return t.Requests.Memory == 0
	case "hostPort":
		return len(t.HostPorts) == 0
	case "labels":
		return !t.Labels.Has(key)
	case "nodeSelector":
		return !t.NodeSelector.Has(key)
	}
	return false // every manifest gives the rest
}
