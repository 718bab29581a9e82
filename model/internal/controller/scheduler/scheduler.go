// Package scheduler models the scheduler.
package scheduler

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/clientgo"
	"example.com/simrun/model/internal/controller"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// bindRetry is the scheduler's first back-off. Its doubling is left out.
const bindRetry = time.Second

// longestUnfit is podMaxInUnschedulablePodsDuration.
const longestUnfit = 5 * time.Minute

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
	// unfit holds the pods that found no node, until something changes.
	unfit []*api.Key
	// entangled is set if one of them could be freed by another pod's arrival or its labels.
	entangled bool
	// flush stands for flushUnschedulablePodsLeftover, when that could free one.
	flush sim.Timer
	// shelved is when the first of them found no node.
	shelved time.Duration
}

func start(host *controller.Host, settled bool) *scheduler {
	s := &scheduler{}
	s.Init(host, 1, 0, func(*controller.Worker) controller.Syncer { return s })
	s.Watch(spec.KindNode, s.nodeChanged)
	s.pods = s.Watch(spec.KindPod, s.podChanged)
	s.Run(settled, host.Config.CacheSync)
	return s
}

func (s *scheduler) nodeChanged(n *clientgo.Notification) {
	was, node := api.As[*api.Node](n.Cached), api.As[*api.Node](n.New)
	s.placer.SetNode(n.Key.Name, node)
	if was == nil || node == nil || !onlyAils(was, node) {
		s.retryUnfit()
	}
}

// onlyAils reports whether an update is of the node's status, or adds taints, and so can
// free no pod.
func onlyAils(was, node *api.Node) bool {
	kept := len(node.Taints) >= len(was.Taints) && slices.Equal(node.Taints[:len(was.Taints)], was.Taints)
	same := was.Capacity == node.Capacity && was.MaxPods == node.MaxPods && was.Unschedulable == node.Unschedulable &&
		labels.Equals(was.Labels, node.Labels)
	return kept && same && (was.Status != node.Status || len(node.Taints) > len(was.Taints))
}

func (s *scheduler) podChanged(n *clientgo.Notification) {
	pod, counted := api.As[*api.Pod](n.New), s.placer.placed.Get(n.Key).pod
	if counted != nil && (pod == nil || pod.UID != counted.UID || pod.Status.Phase.Terminal()) {
		s.placer.Remove(n.Key)
		s.retryUnfit()
	}
	switch {
	case pod == nil || pod.Status.Phase.Terminal():
	case pod.Node == "" && n.Settled:
		s.shelve(pod)
	case pod.Node == "":
		s.Queue.Add(n.Key)
	case counted == nil || counted.Node == "" || counted.UID != pod.UID || counted.Template != pod.Template:
		s.placer.Place(pod, pod.Node)
		if s.entangled || (counted != nil && shrinks(counted.Template, pod.Template)) {
			s.retryUnfit()
		}
	default:
		s.placer.refresh(pod)
		s.neighbourChanged(counted, pod)
	}
}

func shrinks(was, now *api.Template) bool {
	return now.Requests.MilliCPU < was.Requests.MilliCPU || now.Requests.Memory < was.Requests.Memory
}

// neighbourChanged stands for the queueing hints about an assigned pod. As upstream, one
// that begins to terminate wakes nobody, though spread constraints stop counting it.
func (s *scheduler) neighbourChanged(was, pod *api.Pod) {
	switch {
	case !s.entangled:
	case !labels.Equals(was.Labels, pod.Labels):
		s.retryUnfit()
	case pod.Deleting() && !s.flush.Pending():
		s.flush = s.Thread.At(s.shelved+longestUnfit, s.retryUnfit)
	}
}

func (s *scheduler) shelve(pod *api.Pod) {
	if len(s.unfit) == 0 {
		s.shelved = s.Thread.Kernel().Elapsed()
	}
	s.unfit = append(s.unfit, pod.Key)
	s.entangled = s.entangled || s.placer.census != nil || pod.HasPodRules()
}

func (s *scheduler) retryUnfit() {
	for _, key := range s.unfit {
		s.Queue.Add(key)
	}
	s.unfit, s.entangled = s.unfit[:0], false
	s.flush.Stop()
}

// Read is all of a cycle, since binding goes on in the background.
func (s *scheduler) Read(key *api.Key) controller.Next {
	s.schedule(key)
	return controller.Done
}

func (s *scheduler) Act(*api.Key) error { return nil }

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
	pod := api.As[*api.Pod](s.pods.Get(key))
	if pod == nil || pod.Node != "" || pod.Deleting() || s.placer.placed.Get(key).pod != nil {
		return
	}
	c := s.placer.begin(pod)
	node := s.choose(&c)
	if node == "" {
		if s.Config.NodeLifecycle { // the older schedulers did not report such a pod
			sim.Emit(s.Thread, sim.Kind(spec.PodUnschedulable), key.Path, unfitNote{key, c.tally})
		}
		s.shelve(pod)
		return
	}
	s.placer.Place(pod, node)
	s.Client.Call(s.Workers.Thread(), api.Bind(pod, node), func(_ api.Object, err error) {
		if err != nil && s.placer.placed.Get(key).pod == pod {
			s.placer.Remove(key)
			s.retryUnfit()
			if controller.IgnoreGone(err) != nil {
				s.Queue.Retry(key, bindRetry)
			}
		}
	})
}
