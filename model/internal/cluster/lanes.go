package cluster

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"example.com/simrun/model/internal/annotate"
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/truth"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

func healthyIf(well bool, otherwise sim.Tone) sim.Tone {
	if well {
		return sim.Healthy
	}
	return otherwise
}

func (p *painter) paintService(key *api.Key) {
	service := api.As[*api.Service](p.store.Get(key))
	label, tone := "", sim.Absent
	if service != nil && service.Type == spec.LoadBalancer {
		label, tone = "no balancer", sim.Waiting
	}
	for _, b := range p.cloud.Balancers {
		switch {
		case b.Service != key || tone == sim.Down:
		case service == nil || service.UID != b.UID:
			label, tone = "balancer with no Service", sim.Down
		case service.Deleting():
			label, tone = "deleting", sim.Ending
		default:
			label, tone = "balanced", sim.Healthy
		}
	}
	keeper := spec.ServiceController
	if service != nil && service.Selector != nil && (tone == sim.Absent || tone == sim.Healthy) {
		ready := p.truth.Brief(key).Endpoints
		label, tone = annotate.Count(ready, "endpoint"), healthyIf(ready > 0, sim.Down)
		if service.Type != spec.LoadBalancer {
			keeper = spec.EndpointSliceController
		}
	}
	p.paint(key.Path, keeper, label, tone)
}

// paintNode gives a Node a lane once its state changes, since most never do.
func (p *painter) paintNode(key *api.Key, was, is *api.Node) {
	before, beforeTone := nodeState(was)
	label, tone := nodeState(is)
	_, known := p.states[key.Path]
	if !known && (was == nil || label == before || p.config.WarmingUp) {
		return
	}
	if !known {
		p.paint(key.Path, truth.Kubelet(key.Name), before, beforeTone)
		p.Trace.States[len(p.Trace.States)-1].At = 0
	}
	p.paint(key.Path, truth.Kubelet(key.Name), label, tone)
}

func nodeState(n *api.Node) (string, sim.Tone) {
	switch {
	case n == nil:
		return "", sim.Absent
	case !n.Ready():
		return n.Status.Ready.String(), sim.Down
	case n.Unschedulable:
		return "cordoned", sim.Waiting
	case len(n.Taints) > 0:
		var keys []string
		for _, taint := range n.Taints {
			keys = append(keys, path.Base(taint.Key))
		}
		return "tainted " + strings.Join(slices.Compact(keys), ", "), sim.Waiting
	}
	return "ready", sim.Healthy
}

func (p *painter) paintBudget(key *api.Key, budget *api.Budget) {
	label, tone := "", sim.Absent
	if budget != nil {
		allowed := budget.Status.DisruptionsAllowed
		label, tone = fmt.Sprintf("%d may go", allowed), healthyIf(allowed > 0, sim.Waiting)
	}
	p.paint(key.Path, spec.DisruptionController, label, tone)
}

func (p *painter) paintJob(key *api.Key, job *api.Job) {
	label, tone := "", sim.Absent
	switch {
	case job == nil:
	case job.Status.Conditions.Any(api.JobFailed):
		label, tone = "failed", sim.Down
	case job.Finished():
		label, tone = "complete", sim.Healthy
	default:
		label, tone = fmt.Sprintf("%d succeeded", job.Status.Succeeded), sim.Waiting
	}
	p.paint(key.Path, spec.JobController, label, tone)
}
