package check

import (
	"slices"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

// task is work that a controller owes, worded to follow "has not".
type task string

const (
	noTask      task = ""
	addPods     task = "created the missing pods of"
	removePods  task = "deleted the surplus pods of"
	advance     task = "taken the next step in rolling out"
	bindPod     task = "found a node for"
	mendBalance task = "brought up to date the load balancer of"
)

// class is the task as a finding's Class. Too many pods and too few are one way
// of failing.
func (t task) class() string {
	if t == removePods {
		t = addPods
	}
	return "has not " + string(t)
}

// ownerOf names what controls an object, if anything does.
func ownerOf(object api.Object) []string {
	if owner := object.Metadata().Controller().Key; owner != nil {
		return []string{owner.Path}
	}
	return nil
}

// due is the work owed on an object, and who owes it.
func (j *Judge) due(object api.Object) (task, string) {
	switch o := object.(type) {
	case *api.ReplicaSet:
		if active := j.workloadOf(&o.Meta).active; !o.Deleting() && active < o.Replicas {
			return addPods, spec.ReplicaSetController
		} else if !o.Deleting() && active > o.Replicas {
			return removePods, spec.ReplicaSetController
		}
	case *api.Deployment:
		if !o.Deleting() && j.canAdvance(j.workloadOf(&o.Meta), o.Spec) {
			return advance, spec.DeploymentController
		}
	case *api.Pod:
		if o.Node == "" && o.Active() && j.fitsSomewhere(o.Template) {
			return bindPod, spec.Scheduler
		}
	case *api.Service:
		i := slices.IndexFunc(j.world.Balancers(), func(b api.Balancer) bool { return b.UID == o.UID })
		wanted := o.Type == spec.LoadBalancer && !o.Deleting()
		if wanted != (i >= 0) || (wanted && j.world.Balancers()[i].Port != o.Port) || (o.Deleting() && o.Has(api.BalancerFinalizer)) {
			return mendBalance, spec.ServiceController
		}
	}
	return noTask, ""
}

// canAdvance reports whether a step towards the goal would keep within bounds.
func (j *Judge) canAdvance(w *Workload, d *api.DeploymentSpec) bool {
	var fresh *api.ReplicaSet
	total, freshAvailable, activeSets, oldPods := 0, 0, 0, 0
	for set, rs := range w.sets {
		total, activeSets = total+rs.Replicas, activeSets+min(rs.Replicas, 1)
		if rs.Template.SameRevision(d.Template) && (fresh == nil || rs.Created < fresh.Created) {
			fresh, freshAvailable = rs, j.available(set, rs)
		}
	}
	for set, rs := range w.sets {
		if rs != fresh && slices.ContainsFunc(set.pods, func(p *api.Pod) bool { return p.Status.Phase != api.Failed }) {
			oldPods++
		}
	}
	size := 0
	if fresh != nil {
		size = fresh.Replicas
	}
	low, high := Bounds(d)
	switch {
	case d.Paused:
		return activeSets <= 1 && total != d.Replicas && len(w.Sets) > 0
	case d.Strategy == spec.Recreate:
		return total > size || (oldPods == 0 && (fresh == nil || size != d.Replicas))
	case fresh == nil || size > d.Replicas || (size < d.Replicas && total < high):
		return true
	}
	return total > size && total-size+freshAvailable > low
}

// statusesTrue reports whether a Deployment's ReplicaSets have their pods and say so.
func (j *Judge) statusesTrue(w *Workload) bool {
	for set, rs := range w.sets {
		if set.active != rs.Replicas || rs.Status.Replicas != set.active || rs.Status.Available != j.available(set, rs) {
			return false
		}
	}
	return true
}

func (j *Judge) fitsSomewhere(t *api.Template) bool {
	for _, key := range j.store.Topic(spec.KindNode).Keys() {
		if n := api.As[*api.Node](j.store.Get(key)); n != nil && !n.Unschedulable && t.NodeSelector.AsSelectorPreValidated().Matches(n.Labels) && j.hasRoom(n, t) {
			return true
		}
	}
	return false
}

func (j *Judge) hasRoom(n *api.Node, t *api.Template) bool {
	pods, need := 1, t.Requests
	for _, o := range j.store.PodsOn(n.Key.Name).List().Items {
		other := api.As[*api.Pod](o)
		if other.Status.Phase == api.Failed {
			continue
		}
		if slices.ContainsFunc(other.Template.HostPorts, func(p int32) bool { return slices.Contains(t.HostPorts, p) }) {
			return false
		}
		pods++
		need.MilliCPU += other.Template.Requests.MilliCPU
		need.Memory += other.Template.Requests.Memory
	}
	return pods <= n.MaxPods &&
		(t.Requests.MilliCPU == 0 || n.Capacity.MilliCPU == 0 || need.MilliCPU <= n.Capacity.MilliCPU) &&
		(t.Requests.Memory == 0 || n.Capacity.Memory == 0 || need.Memory <= n.Capacity.Memory)
}
