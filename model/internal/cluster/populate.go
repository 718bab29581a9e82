package cluster

import (
	"fmt"
	"slices"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/controller"
	"example.com/simrun/model/internal/controller/registry"
	"example.com/simrun/model/internal/controller/scheduler"
	"example.com/simrun/model/internal/node/kubelet"
	"example.com/simrun/model/internal/node/source"
	"example.com/simrun/scenarios/spec"
)

// settler builds the state at the start: every pod that has a node is running
// and ready, and every status says so.
type settler struct {
	*cluster
	placer scheduler.Placer
	// running has, by node, the pods whose containers are yet to be made.
	running  map[*node][]source.Pod
	declared []*api.Node
	// keeper is the controller that is settling an object.
	keeper *planeProcess
}

func (c *cluster) populate() {
	s := &settler{cluster: c, running: map[*node][]source.Pod{}}
	for _, declared := range c.scenario.Nodes {
		_, object := c.addNode(declared)
		s.Seed(object)
		s.declared = append(s.declared, object)
		s.placer.SetNode(declared.Name, object)
	}
	for _, stage := range [...]stage{boundPods, firstWorkloads, otherObjects, followers} {
		for _, declared := range c.scenario.Objects {
			if stageOf(declared) == stage {
				s.add(declared)
			}
		}
	}
	for _, p := range c.plane {
		if p.definition.Finish != nil {
			s.keeper = p
			p.definition.Finish(s)
		}
	}
	// Node by node, which is the order of their lanes in a timeline.
	for _, n := range c.nodes {
		for _, pod := range s.running[n] {
			n.Runtime.Seed(pod.Pod, pod.Source)
		}
	}
}

// stage is when an object is settled. What has no choice of node goes first, so that
// the rest fits around it.
type stage uint8

const (
	boundPods stage = iota
	firstWorkloads
	otherObjects
	// followers must sit beside other pods.
	followers
)

func stageOf(declared spec.Object) stage {
	if isBoundPod(declared) {
		return boundPods
	}
	if keeper := registry.Keeper(declared.Ref().Kind); keeper != nil && keeper.SettlesFirst {
		return firstWorkloads
	}
	template := api.DeclaredWorkload(declared).Template
	if pod, ok := declared.(spec.Pod); ok {
		template = pod.Template
	}
	if affinity := template.Detail().Affinity; affinity != nil && affinity.PodAffinity != nil {
		return followers
	}
	return otherObjects
}

func (s *settler) add(declared spec.Object) {
	object := s.store.Build(declared)
	if s.throughFront(declared) {
		var err error
		object, err = s.front.Build(declared)
		if err != nil {
			s.crowded = append(s.crowded, fmt.Sprintf("%s was refused: %v", declared.Ref(), err))
			return
		}
	}
	switch {
	case isStatic(declared):
		s.runStatic(api.As[*api.Pod](object), declared.(spec.Pod).Source)
	case isBoundPod(declared):
		s.Run(api.As[*api.Pod](object))
	default:
		s.Settle(object, declared)
	}
}

func isStatic(declared spec.Object) bool {
	pod, ok := declared.(spec.Pod)
	return ok && pod.Source != spec.SourceAPI
}

// Settle implements [controller.Settler].
func (s *settler) Settle(object api.Object, declared spec.Object) {
	kind, caller := object.Metadata().Key.Kind, s.keeper
	for _, p := range s.plane {
		if slices.Contains(p.definition.Keeps, kind) {
			s.keeper = p
			p.definition.Settle(s, object, declared)
			s.keeper = caller
			return
		}
	}
	s.Seed(object)
}

// Host implements [controller.Settler].
func (s *settler) Host() *controller.Host { return &s.keeper.host }

// Nodes implements [controller.Settler].
func (s *settler) Nodes() []*api.Node { return s.declared }

// Fits implements [controller.Settler].
func (s *settler) Fits(pod *api.Pod, node string) bool { return s.placer.Fits(pod, node) }

// Seed implements [controller.Settler].
func (s *settler) Seed(object api.Object) {
	s.truth.Seed(object)
	s.Amended(object)
}

// Amended implements [controller.Settler].
func (s *settler) Amended(object api.Object) {
	if s.painter != nil {
		s.painter.written(api.Initial(object))
	}
}

// Run implements [controller.Settler].
func (s *settler) Run(pod *api.Pod) bool {
	if pod.Node == "" {
		pod.Node = s.placer.Choose(pod)
	} else {
		s.warnIfCrowded(pod)
	}
	n := s.nodeByName[pod.Node]
	if n == nil || n.NodeFeed == nil {
		s.Seed(pod)
		return false
	}
	pod.Status = api.ReadyStatus(pod.Template, api.LongAgo)
	s.Seed(pod)
	s.place(n, pod, spec.SourceAPI)
	return true
}

func (s *settler) place(n *node, pod *api.Pod, from spec.Source) {
	s.placer.Place(pod, pod.Node)
	s.running[n] = append(s.running[n], source.Pod{Pod: pod, Source: from})
}

func (s *settler) warnIfCrowded(pod *api.Pod) {
	if !s.placer.Fits(pod, pod.Node) {
		s.crowded = append(s.crowded, fmt.Sprintf("%s runs at 0s, though it does not fit %s", pod.Key.Path, pod.Node))
	}
}

func (s *settler) writeStatic(pod *api.Pod, from spec.Source) {
	pod.UID = api.StaticUID(pod.Key, pod.Template, pod.Node, from)
	s.Origin(pod.Node, from).Seed(pod)
	s.truth.WriteManifest(pod.Key, from, pod)
}

func (s *settler) runStatic(pod *api.Pod, from spec.Source) {
	n := s.nodeByName[pod.Node]
	s.writeStatic(pod, from)
	if source.Refuses(&s.config.Settings, pod) {
		s.crowded = append(s.crowded, pod.Key.Path+" does not run: a static pod may not name an API object")
		return
	}
	s.warnIfCrowded(pod)
	s.place(n, pod, from)
	if mirror := kubelet.Mirror(s.store, source.Pod{Pod: pod, Source: from}); n.NodeFeed != nil && s.store.Get(mirror.Key) == nil {
		mirror.Status = api.ReadyStatus(pod.Template, api.LongAgo)
		if s.Settings.PodLifecycle == spec.LifecycleFull {
			mirror.Owners = s.store.Get(s.store.Key(spec.Ref{Kind: spec.KindNode, Name: pod.Node})).Metadata().AsController()
		}
		s.Seed(mirror)
	}
}
