// Package scheduler models the scheduler.
package scheduler

import (
	"k8s.io/apimachinery/pkg/labels"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/clientgo"
	"example.com/simrun/model/internal/controller"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// Definition describes the scheduler. It keeps only the pods that have no node.
var Definition = &controller.Definition{
	Name:   spec.Scheduler,
	Keeps:  []spec.Kind{spec.KindPod},
	Settle: func(s controller.Settler, pod api.Object, _ spec.Object) { s.Run(api.As[*api.Pod](pod)) },
	Install: func(host *controller.Host) controller.Starter {
		return func(settled bool) controller.Controller { return start(host, settled) }
	},
}

// scheduler stands for scheduleOne: it assumes a pod onto a node, and binds it in
// the background.
type scheduler struct {
	controller.Loop
	pods   *clientgo.Informer
	placer Placer
	unfitPods
	failures
	// settled is empty once the scheduler has started.
	settled []*api.Pod
}

func start(host *controller.Host, settled bool) *scheduler {
	s := &scheduler{}
	s.Init(host, 1, 0, func(w *controller.Worker) controller.Syncer {
		s.worker = w
		return s
	})
	s.Watch(spec.KindNode, s.nodeChanged)
	s.pods = s.Watch(spec.KindPod, s.podChanged)
	s.Started = s.shelveSettled
	s.Run(settled, host.Config.CacheSync)
	return s
}

func (s *scheduler) nodeChanged(n *clientgo.Notification) {
	node := api.As[*api.Node](n.New)
	s.placer.SetNode(n.Key.Name, node)
	s.nodeNews(api.As[*api.Node](n.Cached), node)
}

func (s *scheduler) podChanged(n *clientgo.Notification) {
	pod, counted := api.As[*api.Pod](n.New), s.placer.placed.Get(n.Key).pod
	if counted != nil && (pod == nil || pod.UID != counted.UID || pod.Status.Phase.Terminal()) {
		s.release(counted)
		counted = nil
	}
	switch {
	case pod == nil || pod.Status.Phase.Terminal():
		s.unshelve(n.Key)
	case pod.Node == "" && n.Settled:
		s.settled = append(s.settled, pod)
	case pod.Node == "" && s.Config.NodeLifecycle && sameToPlace(api.As[*api.Pod](n.Old), pod):
	case pod.Node == "":
		s.Queue.Add(n.Key)
	case counted == nil || counted.Node == "":
		s.placer.Place(pod, pod.Node)
		s.podNews(nil, pod)
	case counted.Template != pod.Template:
		s.placer.Place(pod, pod.Node)
		s.podNews(counted, pod)
	default:
		s.placer.refresh(pod)
		s.podNews(counted, pod)
	}
}

// sameToPlace stands for the negation of isPodUpdated. was may be nil.
func sameToPlace(was, pod *api.Pod) bool {
	return was != nil && was.UID == pod.UID && was.Template == pod.Template && labels.Equals(was.Labels, pod.Labels)
}

func (s *scheduler) release(pod *api.Pod) {
	s.placer.Remove(pod.Key)
	s.podNews(pod, nil)
}

// shelveSettled takes up the pods that had no node at the start. One that rules between
// pods bear on is tried, since those that were settled after it may have freed it.
func (s *scheduler) shelveSettled() {
	for _, pod := range s.settled {
		if s.placer.topologyOf(pod) == nil {
			s.plain = append(s.plain, pod.Key)
		} else {
			s.failuresOf(pod).settled = true
			s.Queue.Add(pod.Key)
		}
	}
	s.settled = nil
}

// Read is all of a cycle that finds a node, since binding goes on in the background.
func (s *scheduler) Read(key *api.Key) controller.Next {
	s.schedule(key)
	if s.unreported != nil {
		return controller.AtOnce
	}
	return controller.Done
}

func (s *scheduler) choose(c *cycle) string {
	if s.Score != nil {
		probe := *c
		node := s.Score(c.pod, func(node string) bool { return s.placer.try(&probe, node) != "" })
		if node != "" {
			return node
		}
	}
	return s.placer.search(c)
}

func (s *scheduler) schedule(key *api.Key) {
	s.unshelve(key)
	pod := api.As[*api.Pod](s.pods.Get(key))
	if pod == nil || pod.Node != "" || pod.Deleting() || s.placer.placed.Get(key).pod != nil {
		return
	}
	c := s.placer.begin(pod)
	node := s.choose(&c)
	if node == "" {
		if s.Config.NodeLifecycle { // the older schedulers did not report such a pod
			sim.Emit(s.Thread, sim.Kind(spec.PodUnschedulable), key.Path, unfitNote{key, c.tally})
			s.noteUnfit(&c)
		}
		s.shelve(&c)
		return
	}
	s.placer.Place(pod, node)
	s.bind(pod, node, firstResend)
}
