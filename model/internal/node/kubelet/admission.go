package kubelet

import (
	"cmp"
	"slices"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/node/cri"
	"example.com/simrun/model/internal/node/source"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/scenarios/spec"
)

var refusals = [...]cri.Reason{
	api.Fits: "", api.NoPodsLeft: cri.OutOfPods, api.NoCPULeft: cri.OutOfCPU, api.NoMemoryLeft: cri.OutOfMemory,
	api.LabelsDiffer: cri.WrongLabels, api.PortClashes: cri.PortTaken,
}

// load stands for filterOutInactivePods. A pod that was removed by force does not
// count, even while it runs.
func (k *basic) load() (load api.Load) {
	for _, p := range k.pods.all {
		if p.desired && p.refusal == "" && !p.spec.Status.Phase.Terminal() && (p.state != finished || !p.spec.Deleting()) {
			load.Add(p.spec.Template)
		}
	}
	return load
}

// admissionOrder sorts a batch oldest first. Static pods have no creation time,
// so their order is open; it is put to the chooser only if not all of them fit.
func (k *basic) admissionOrder(batch []source.Pod) []source.Pod {
	if len(batch) < 2 {
		return batch
	}
	batch = slices.Clone(batch)
	if batch[0].Source == spec.SourceAPI {
		slices.SortStableFunc(batch, func(a, b source.Pod) int { return cmp.Compare(a.Created, b.Created) })
		return batch
	}
	load := k.load()
	for _, p := range batch {
		if load.Fit(p.Template, &k.node.room) != api.Fits {
			timing.Shuffle(k.thread, batch)
			break
		}
		load.Add(p.Template)
	}
	return batch
}

// admit stands for canAdmitPod, against the load of the pods before it.
func (k *basic) admit(p *pod, load *api.Load) bool {
	if misfit := load.Fit(p.spec.Template, &k.node.room); misfit != api.Fits {
		k.reject(p, refusals[misfit])
		p.failed = true
		k.status.check(p)
		return false
	}
	load.Add(p.spec.Template)
	return true
}

// filterHostPorts stands for filterHostPortConflicts, the only admission of the
// snapshot loops. The earlier pod wins, and a snapshot is in map order.
func (k *basic) filterHostPorts() {
	var claimants []*pod
	var taken api.Load
	clash := false
	for _, p := range k.pods.all {
		if p.desired && p.spec.Active() && len(p.spec.Template.HostPorts) > 0 {
			claimants, clash = append(claimants, p), clash || taken.Clashes(p.spec.Template)
			taken.Add(p.spec.Template)
		} else {
			p.refusal = ""
		}
	}
	if clash {
		timing.Shuffle(k.thread, claimants)
	}
	taken = api.Load{}
	for _, p := range claimants {
		switch {
		case !taken.Clashes(p.spec.Template):
			p.refusal = ""
			taken.Add(p.spec.Template)
		case p.refusal == "":
			k.reject(p, cri.PortTaken)
		}
	}
}

func (k *basic) reject(p *pod, reason cri.Reason) {
	p.refusal = reason
	k.announceRejection(p.spec.Pod, reason)
}
