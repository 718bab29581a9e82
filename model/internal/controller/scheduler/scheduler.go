// Package scheduler models the scheduler.
package scheduler

import (
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/clientgo"
	"example.com/simrun/model/internal/controller"
	"example.com/simrun/scenarios/spec"
)

// bindRetry is the scheduler's first back-off. Its doubling is left out.
const bindRetry = time.Second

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
}

func start(host *controller.Host, settled bool) *scheduler {
	s := &scheduler{}
	s.Init(host, 1, 0, func(*controller.Worker) controller.Syncer { return s })
	s.Watch(spec.KindNode, func(n *clientgo.Notification) {
		s.placer.SetNode(n.Key.Name, api.As[*api.Node](n.New))
		s.retryUnfit()
	})
	s.pods = s.Watch(spec.KindPod, s.podChanged)
	s.Run(settled, host.Config.CacheSync)
	return s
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
		s.unfit = append(s.unfit, n.Key)
	case pod.Node == "":
		s.Queue.Add(n.Key)
	case counted == nil || counted.Node == "" || counted.UID != pod.UID || counted.Template != pod.Template:
		s.placer.Place(pod, pod.Node)
	}
}

func (s *scheduler) retryUnfit() {
	for _, key := range s.unfit {
		s.Queue.Add(key)
	}
	s.unfit = s.unfit[:0]
}

// Read is all of a cycle, since binding goes on in the background.
func (s *scheduler) Read(key *api.Key) controller.Next {
	s.schedule(key)
	return controller.Done
}

func (s *scheduler) Act(*api.Key) error { return nil }

func (s *scheduler) schedule(key *api.Key) {
	pod := api.As[*api.Pod](s.pods.Get(key))
	if pod == nil || pod.Node != "" || pod.Deleting() || s.placer.placed.Get(key).pod != nil {
		return
	}
	node := s.placer.Choose(pod)
	if node == "" {
		s.unfit = append(s.unfit, key)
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
