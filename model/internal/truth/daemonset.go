package truth

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"example.com/simrun/model/internal/annotate"
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

var daemonSetKind = kind{
	keeper: spec.DaemonSetController,
	record: recordWorkload,
	due:    func(s *State, object api.Object) Task { return s.daemonSetDue(api.As[*api.DaemonSet](object)) },
	waiting: func(s *State, object api.Object) string {
		ds := api.As[*api.DaemonSet](object)
		return s.maturingPods(ds, ds.Spec.MinReady)
	},
	standing: func(s *State, object api.Object) string {
		w := s.workloadOf(object)
		return fmt.Sprintf("%s has %s, %d of them ready, and wants image %s on %s", w.Key.Path, annotate.Count(w.active, "active pod"),
			w.ready, api.As[*api.DaemonSet](object).Spec.Template.Image, annotate.Count(s.Goal(object), "node"))
	},
	// An object alone cannot tell its nodes, so these go by its status.
	bounds: func(object api.Object) (low, high int) {
		ds := api.As[*api.DaemonSet](object)
		nodes := ds.Status.Desired
		return max(nodes-share(ds.Spec.MaxUnavailable, nodes, true), 0), nodes + share(ds.Spec.MaxSurge, nodes, true)
	},
	goal: func(s *State, object api.Object) (nodes int) {
		template := api.As[*api.DaemonSet](object).PodTemplate()
		for _, key := range s.Store.Topic(spec.KindNode).Keys() {
			if node := api.As[*api.Node](s.Store.Get(key)); node != nil {
				nodes += number(bearsDaemon(node, template, corev1.TaintEffectNoSchedule, corev1.TaintEffectNoExecute))
			}
		}
		return nodes
	},
	current: func(s *State, object api.Object, pod *api.Pod) bool {
		ds := api.As[*api.DaemonSet](object)
		return ds.Spec.Strategy == spec.OnDelete || pod.Labels[api.RevisionLabel] == s.latestRevision(ds)
	},
	fields:    workloadFields,
	summarise: summariseWorkload,
}

// share is a number, or a percentage of a total.
func share(bound intstr.IntOrString, total int, roundUp bool) int {
	n, _ := intstr.GetScaledValueFromIntOrPercent(&bound, total, roundUp)
	return n
}

// bearsDaemon reports whether a DaemonSet's pod template selects a node, and tolerates its taints of some effects.
func bearsDaemon(node *api.Node, t *api.Template, effects ...corev1.TaintEffect) bool {
	_, repelled := api.Untolerated(node.Taints, t.Details.Tolerations, effects...)
	return !repelled && cmp.Or(t.Details.NodeName, node.Key.Name) == node.Key.Name && node.Matches(t)
}

// latestRevision is the value of [api.RevisionLabel] for a DaemonSet's present template, or "".
// Of several revisions that may have that template it takes the highest, and then the later.
func (s *State) latestRevision(ds *api.DaemonSet) string {
	latest := &api.ControllerRevision{}
	for _, key := range s.Store.Topic(spec.KindControllerRevision).Keys() {
		r := api.As[*api.ControllerRevision](s.Store.Get(key))
		if r == nil || r.Controller().UID != ds.UID || (r.Template != nil && !r.Template.SameRevision(ds.Spec.Template)) {
			continue
		}
		if cmp.Or(r.Revision-latest.Revision, cmp.Compare(r.Version, latest.Version)) > 0 {
			latest = r
		}
	}
	return latest.Labels[api.RevisionLabel]
}

// daemonSetDue asks for a step of a rollout only when every pod is available on a node that
// wants it. A failed pod is in a back-off of the controller's choosing, so it asks nothing for that.
func (s *State) daemonSetDue(ds *api.DaemonSet) Task {
	if ds.Deleting() {
		return ""
	}
	if ds.Status.ObservedGeneration < ds.Generation {
		return observeSpec
	}
	pods, template := s.workloadOf(ds).pods, ds.PodTemplate()
	byNode := make(map[string][]*api.Pod, len(pods))
	for _, pod := range pods {
		name := cmp.Or(pod.Node, pod.Target)
		byNode[name] = append(byNode[name], pod)
	}
	served := 0
	for _, key := range s.Store.Topic(spec.KindNode).Keys() {
		node, here := api.As[*api.Node](s.Store.Get(key)), byNode[key.Name]
		switch {
		case node == nil:
		case !bearsDaemon(node, template, corev1.TaintEffectNoExecute):
			if slices.ContainsFunc(here, func(pod *api.Pod) bool { return pod.Active() && pod.Node != "" }) {
				return removePods
			}
		case !bearsDaemon(node, template, corev1.TaintEffectNoSchedule):
		case len(here) == 0:
			return addPods
		case here[0].Active() && here[0].Available(ds.Spec.MinReady, s.Kernel.Elapsed()):
			served++
		}
	}
	latest := s.latestRevision(ds)
	outdated := func(pod *api.Pod) bool { return pod.Labels[api.RevisionLabel] != latest }
	if ds.Spec.Strategy == spec.RollingUpdate && served == len(pods) && slices.ContainsFunc(pods, outdated) {
		return advance
	}
	return ""
}
