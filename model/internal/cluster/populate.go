package cluster

import (
	"fmt"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/controller"
	"example.com/simrun/model/internal/node/cri"
	"example.com/simrun/model/internal/node/kubelet"
	"example.com/simrun/scenarios/spec"
)

// settler builds the state at the start: every pod that has a node is running
// and ready, and every status says so.
type settler struct {
	*cluster
	placer controller.Placer
}

func (c *cluster) populate() {
	s := &settler{cluster: c}
	for _, declared := range c.scenario.Nodes {
		_, object := c.addNode(declared)
		s.seed(object)
		s.placer.SetNode(declared.Name, object)
	}
	// Pods with a node of their own go first, so that the rest fit around them.
	for _, declared := range c.scenario.Objects {
		if pod, ok := declared.(spec.Pod); ok && pod.Node != "" {
			s.add(declared)
		}
	}
	for _, declared := range c.scenario.Objects {
		if pod, ok := declared.(spec.Pod); !ok || pod.Node == "" {
			s.add(declared)
		}
	}
	// Node by node, so that what each one holds lies together in memory.
	for _, n := range c.nodes {
		n.Runtime.Seed(n.running)
		n.running = nil
	}
}

func (s *settler) seed(object api.Object) {
	s.store.Seed(object)
	s.judge.Seed(object)
	if s.painter != nil {
		s.painter.written(api.Author{}, api.Initial(object))
	}
}

func (s *settler) add(declared spec.Object) {
	object := s.store.Build(declared)
	if s.extended(declared) {
		var err error
		if object, err = s.Extension.Build(declared); err != nil {
			s.crowded = append(s.crowded, fmt.Sprintf("%s was refused: %v", declared.Ref(), err))
			return
		}
	}
	switch d := declared.(type) {
	case spec.Pod:
		if pod := api.As[*api.Pod](object); d.Source == spec.SourceAPI {
			s.addPod(pod)
		} else {
			s.addStaticPod(pod, d.Source)
		}
	case spec.ReplicaSet:
		s.addReplicaSet(api.As[*api.ReplicaSet](object), d.Placement)
	case spec.Deployment:
		s.addDeployment(api.As[*api.Deployment](object), d)
	case spec.Service:
		s.addService(api.As[*api.Service](object))
	default:
		s.seed(object)
	}
}

var settledStatus = api.PodStatus{Phase: api.Running, Ready: true, ReadySince: api.LongAgo}

// addPod stores a copy of a pod, and reports whether it runs.
func (s *settler) addPod(pod *api.Pod) bool {
	if pod.Node == "" {
		pod.Node = s.placer.Choose(pod)
	} else {
		s.warnIfCrowded(pod)
	}
	n := s.nodeByName.Get(pod.Node)
	if n == nil || n.NodeFeed == nil {
		s.seed(api.Copy(pod))
		return false
	}
	stored := n.pods.Copy(pod)
	stored.Status = settledStatus
	s.seed(stored)
	s.placer.Place(stored, pod.Node)
	n.running = append(n.running, cri.Running{Pod: stored, Source: spec.SourceAPI})
	return true
}

func (s *settler) warnIfCrowded(pod *api.Pod) {
	if !s.placer.Fits(pod, pod.Node) {
		s.crowded = append(s.crowded, fmt.Sprintf("%s runs at 0s, though it does not fit %s", pod.Key.Path, pod.Node))
	}
}

func (s *settler) addStaticPod(pod *api.Pod, source spec.Source) {
	n := s.nodeByName.Get(pod.Node)
	pod.UID = api.StaticUID(pod.Key, pod.Template, pod.Node, source)
	s.warnIfCrowded(pod)
	s.placer.Place(pod, pod.Node)
	n.origin(source).Seed(pod)
	s.noteManifest(pod.Key, source, pod)
	n.running = append(n.running, cri.Running{Pod: pod, Source: source})
	if mirror := kubelet.NewMirror(s.store, pod); n.NodeFeed != nil && s.store.Get(mirror.Key) == nil {
		mirror.Status = settledStatus
		s.seed(mirror)
	}
}

// addReplicaSet fills in the status of an object that is already in the store,
// which is safe only because nothing has read it yet.
func (s *settler) addReplicaSet(rs *api.ReplicaSet, placement []string) {
	s.seed(rs)
	rs.Status = api.ReplicaStatus{Replicas: rs.Replicas, ObservedGeneration: rs.Generation}
	pod := controller.NewPod(rs)
	for i := range rs.Replicas {
		pod.Key, pod.Node = s.store.KeyUnder(rs.Key, spec.KindPod), ""
		if i < len(placement) {
			pod.Node = placement[i]
		}
		if s.addPod(pod) {
			rs.Status.Ready++
			rs.Status.Available++
		}
	}
	if s.painter != nil {
		s.painter.written(api.Author{}, api.Initial(rs))
	}
}

func (s *settler) addDeployment(d *api.Deployment, declared spec.Deployment) {
	s.seed(d)
	add := func(template *api.Template, revision, replicas int) *api.ReplicaSet {
		rs, name := controller.NewReplicaSet(d, template, revision, replicas)
		if rs.Key = s.store.Key(spec.Ref{Kind: spec.KindReplicaSet, Namespace: d.Key.Namespace, Name: name}); s.store.Get(rs.Key) == nil {
			s.addReplicaSet(rs, declared.Placement)
		}
		return rs
	}
	for i, past := range declared.History {
		if template := api.NewTemplate(past, d.Original); !template.SameRevision(d.Spec.Template) {
			add(template, i+1, 0)
		}
	}
	rs := add(d.Spec.Template, len(declared.History)+1, d.Spec.Replicas)
	d.Status = api.DeploymentStatus{ReplicaStatus: rs.Status, Updated: rs.Replicas, Revision: rs.Revision}
}

func (s *settler) addService(service *api.Service) {
	service.Balanced = service.Type == spec.LoadBalancer
	if service.Balanced && s.config.BalancerCleanup == spec.CleanupFinalizer {
		service.Hold(api.BalancerFinalizer)
	}
	s.seed(service)
	if service.Balanced {
		s.cloud.Balancers = append(s.cloud.Balancers, api.Balancer{Service: service.Key, UID: service.UID, Port: service.Port})
	}
	if s.painter != nil {
		s.painter.paintService(service.Key)
	}
}
