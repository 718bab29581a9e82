package daemonset

import (
	"cmp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"example.com/simrun/model/internal/apiserver/api"
)

// fit is the two results of NodeShouldRunDaemonPod.
type fit uint8

const (
	mustGo fit = iota
	mayStay
	shouldRun
)

// fitOf takes a template of [api.DaemonSet.PodTemplate].
func fitOf(t *api.Template, node *api.Node) fit {
	if only := t.Details.NodeName; (only != "" && only != node.Key.Name) || !node.Matches(t) {
		return mustGo
	}
	if !api.Repels(node.Taints, t.Details.Tolerations) {
		return shouldRun
	}
	if _, evicts := api.Untolerated(node.Taints, t.Details.Tolerations, corev1.TaintEffectNoExecute); evicts {
		return mustGo
	}
	return mayStay
}

// site is a node's name with the DaemonSet's pods that are on it or bound for it.
type site struct {
	name string
	// known says that the cache has such a node. Without one, fit is mustGo.
	known bool
	fit   fit
	// pods has the bound ones first, and then the oldest.
	pods []*api.Pod
}

// survey is a DaemonSet with its nodes and pods, as one sync read them. Its storage serves
// one sync after another.
type survey struct {
	ds *api.DaemonSet
	// hash is the value of [api.RevisionLabel] for the present template.
	hash string
	now  time.Duration
	// desired counts the sites that should run the pod.
	desired int
	// sites has one for every name that any sync has met, and places has their indexes.
	sites  []site
	places map[string]int
}

func (s *survey) site(name string) *site {
	i, ok := s.places[name]
	if !ok {
		if s.places == nil {
			s.places = map[string]int{}
		}
		i = len(s.sites)
		s.places[name], s.sites = i, append(s.sites, site{name: name})
	}
	return &s.sites[i]
}

// takeNodes begins a survey. nodes may have nils.
func (s *survey) takeNodes(ds *api.DaemonSet, nodes []api.Object) {
	s.ds, s.desired = ds, 0
	for i := range s.sites {
		s.sites[i].known, s.sites[i].fit = false, mustGo
	}
	template := ds.PodTemplate()
	for _, object := range nodes {
		if node := api.As[*api.Node](object); node != nil {
			at := s.site(node.Key.Name)
			at.known, at.fit = true, fitOf(template, node)
			if at.fit == shouldRun {
				s.desired++
			}
		}
	}
}

// takePods stands for getNodesToDaemonPods. A pod that has ended and is being deleted holds no node.
func (s *survey) takePods(pods []*api.Pod, now time.Duration) {
	s.now = now
	for i := range s.sites {
		s.sites[i].pods = s.sites[i].pods[:0]
	}
	for _, pod := range pods {
		name := cmp.Or(pod.Node, pod.Target)
		if name == "" || (pod.Deleting() && pod.Status.Phase.Terminal()) {
			continue
		}
		at := s.site(name)
		at.pods = append(at.pods, pod)
	}
	for i := range s.sites {
		slices.SortFunc(s.sites[i].pods, oldestFirst)
	}
}

// oldestFirst stands for podByCreationTimestampAndPhase, for the pods of one site.
func oldestFirst(a, b *api.Pod) int {
	return cmp.Or(strings.Compare(b.Node, a.Node), cmp.Compare(a.Created, b.Created), strings.Compare(a.Key.Name, b.Key.Name))
}

// updated stands for IsPodUpdated. The generation of a pod that was adopted may match by chance.
func (s *survey) updated(pod *api.Pod) bool {
	return pod.Labels[api.RevisionLabel] == s.hash || pod.Labels[api.TemplateGenerationLabel] == s.ds.TemplateGeneration()
}

func (s *survey) available(pod *api.Pod) bool {
	return pod != nil && pod.Available(s.ds.Spec.MinReady, s.now)
}

// status stands for the counting in updateDaemonSetStatus.
func (s *survey) status() api.DaemonSetStatus {
	status := api.DaemonSetStatus{Desired: s.desired}
	for i := range s.sites {
		at := &s.sites[i]
		if !at.known || len(at.pods) == 0 {
			continue
		}
		if at.fit != shouldRun {
			status.Misscheduled++
			continue
		}
		status.Current++
		if at.pods[0].Status.Ready() {
			status.Ready++
		}
		if s.available(at.pods[0]) {
			status.Available++
		}
		if s.updated(at.pods[0]) {
			status.Updated++
		}
	}
	return status
}
