package daemonset

import (
	"k8s.io/apimachinery/pkg/util/intstr"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

// plan is the arguments of syncNodes.
type plan struct {
	// create names nodes.
	create []string
	delete []*api.Pod
}

// scaled is a bound of a rolling update for so many nodes, and zero for any other strategy.
func (s *survey) scaled(bound intstr.IntOrString, nodes int) int {
	if s.ds.Spec.Strategy != spec.RollingUpdate {
		return 0
	}
	n, _ := intstr.GetScaledValueFromIntOrPercent(&bound, nodes, true)
	return n
}

// placement stands for manage: it gives each node the pods that it should have, whatever their
// revision. mayReplace reports whether a node's failed pod can go yet.
func (s *survey) placement(mayReplace func(node string) bool) (p plan) {
	surges := s.scaled(s.ds.Spec.MaxSurge, 1) > 0
	var running []*api.Pod
	for i := range s.sites {
		at := &s.sites[i]
		running = running[:0]
		for _, pod := range at.pods {
			switch {
			case !at.known:
				// A bound one is left to the pod collector.
				if pod.Node == "" {
					p.delete = append(p.delete, pod)
				}
			case pod.Deleting():
			case at.fit == mustGo || pod.Status.Phase == api.Succeeded:
				p.delete = append(p.delete, pod)
			case pod.Status.Phase != api.Failed:
				running = append(running, pod)
			case mayReplace(at.name):
				p.delete = append(p.delete, pod)
			}
		}
		switch {
		case at.fit == shouldRun && (len(at.pods) == 0 || (surges && len(running) == 0)):
			p.create = append(p.create, at.name)
		case len(running) <= 1:
		case surges:
			p.delete = append(p.delete, s.beyondSurge(running)...)
		default:
			p.delete = append(p.delete, running[1:]...)
		}
	}
	return p
}

// beyondSurge lists all but one old pod and one new. The old one goes too once it is of no more use.
func (s *survey) beyondSurge(running []*api.Pod) []*api.Pod {
	fresh, old, spare := s.byRevision(running)
	if fresh != nil && old != nil && (!old.Status.Ready() || s.available(fresh)) {
		spare = append(spare, old)
	}
	return spare
}

// byRevision stands for findUpdatedPodsOnNode. It finds the first pod of the present revision,
// the first of any other, and the rest, among those that are not being deleted.
func (s *survey) byRevision(pods []*api.Pod) (fresh, old *api.Pod, spare []*api.Pod) {
	for _, pod := range pods {
		switch updated := s.updated(pod); {
		case pod.Deleting():
		case updated && fresh == nil:
			fresh = pod
		case !updated && old == nil:
			old = pod
		default:
			spare = append(spare, pod)
		}
	}
	return fresh, old, spare
}

// chooser picks up to n of some sites. Upstream takes them in the order of a map.
type chooser func(candidates []*site, n int) []*site

// rollout stands for rollingUpdate.
func (s *survey) rollout(choose chooser) plan {
	if surge := s.scaled(s.ds.Spec.MaxSurge, s.desired); surge > 0 {
		return s.surge(surge, choose)
	}
	budget := s.scaled(s.ds.Spec.MaxUnavailable, s.desired)
	if s.desired > 0 {
		budget = max(budget, 1)
	}
	return s.replace(budget, choose)
}

// replace deletes old pods: those that are unavailable anyway, and others within the budget.
func (s *survey) replace(budget int, choose chooser) (p plan) {
	var candidates []*site
	for i := range s.sites {
		at := &s.sites[i]
		if at.fit != shouldRun && len(at.pods) == 0 {
			continue
		}
		switch fresh, old, spare := s.byRevision(at.pods); {
		case len(spare) > 0 || (fresh == nil) == (old == nil):
			budget--
		case s.available(fresh):
		case s.available(old):
			candidates = append(candidates, at)
		case old != nil:
			p.delete = append(p.delete, old)
			budget--
		default:
			budget--
		}
	}
	for _, at := range choose(candidates, budget) {
		p.delete = append(p.delete, s.oldPod(at))
	}
	return p
}

func (s *survey) oldPod(at *site) *api.Pod {
	_, old, _ := s.byRevision(at.pods)
	return old
}

// surge starts a new pod beside an old one, which goes when the new is available. An old pod
// on a node that should no longer run any goes once the others are enough.
func (s *survey) surge(budget int, choose chooser) (p plan) {
	var candidates, retiring []*site
	available := 0
	for i := range s.sites {
		at := &s.sites[i]
		fresh, old, spare := s.byRevision(at.pods)
		if len(spare) == 0 && (s.available(old) || (old == nil && s.available(fresh))) {
			available++
		}
		switch {
		case len(spare) > 0:
			budget--
		case old == nil:
		case s.available(fresh):
			p.delete = append(p.delete, old)
		case fresh != nil:
			budget--
		case at.fit == shouldRun && s.available(old):
			candidates = append(candidates, at)
		case at.fit == shouldRun:
			p.create = append(p.create, at.name)
		case s.available(old):
			retiring = append(retiring, at)
		default:
			p.delete = append(p.delete, old)
		}
	}
	for _, at := range choose(retiring, available-s.desired) {
		p.delete = append(p.delete, s.oldPod(at))
	}
	for _, at := range choose(candidates, budget) {
		p.create = append(p.create, at.name)
	}
	return p
}

// surgeIsBlocked reports whether a surge would look up a node that is gone, and so fail.
func (s *survey) surgeIsBlocked() bool {
	if s.scaled(s.ds.Spec.MaxSurge, s.desired) == 0 {
		return false
	}
	for i := range s.sites {
		if at := &s.sites[i]; !at.known {
			fresh, old, spare := s.byRevision(at.pods)
			if old != nil && fresh == nil && len(spare) == 0 {
				return true
			}
		}
	}
	return false
}
