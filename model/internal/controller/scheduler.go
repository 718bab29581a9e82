package controller

import (
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/clientgo"
	"example.com/simrun/scenarios/spec"
)

// bindRetry is the scheduler's first back-off. Its doubling is left out.
const bindRetry = time.Second

// scheduler stands for scheduleOne: it assumes a pod onto a node, and binds it in
// the background.
type scheduler struct {
	base
	pods   *clientgo.Informer
	placer Placer
	// unfit holds the pods that found no node, until something changes.
	unfit []*api.Key
}

// StartScheduler runs a new scheduler. A settled one has been running since
// before the start.
func StartScheduler(host *Host, settled bool) Controller {
	s := &scheduler{}
	s.init(host, 1, 0, s)
	s.watch(spec.KindNode, func(n *clientgo.Notification) {
		s.placer.SetNode(n.Key.Name, api.As[*api.Node](n.New))
		s.retryUnfit()
	})
	s.pods = s.watch(spec.KindPod, s.podChanged)
	s.run(settled, host.Config.CacheSync)
	return s
}

func (s *scheduler) podChanged(n *clientgo.Notification) {
	pod, counted := api.As[*api.Pod](n.New), s.placer.placed.Get(n.Key).pod
	if counted != nil && (pod == nil || pod.UID != counted.UID || pod.Status.Phase == api.Failed) {
		s.placer.Remove(n.Key)
		s.retryUnfit()
	}
	switch {
	case pod == nil || pod.Status.Phase == api.Failed:
	case pod.Node == "" && n.Settled:
		s.unfit = append(s.unfit, n.Key)
	case pod.Node == "":
		s.queue.Add(n.Key)
	case counted == nil || counted.Node == "" || counted.UID != pod.UID || counted.Template != pod.Template:
		s.placer.Place(pod, pod.Node)
	}
}

func (s *scheduler) retryUnfit() {
	for _, key := range s.unfit {
		s.queue.Add(key)
	}
	s.unfit = s.unfit[:0]
}

// read is all of a cycle, since binding goes on in the background.
func (s *scheduler) read(_ *worker, key *api.Key) sequel {
	s.schedule(key)
	return never
}

func (s *scheduler) act(*worker, *api.Key) error { return nil }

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
	s.Client.Call(s.pool.thread, bind(pod, node), func(_ api.Object, err error) {
		if err != nil && s.placer.placed.Get(key).pod == pod {
			s.placer.Remove(key)
			s.retryUnfit()
			if unlessGone(err) != nil {
				s.queue.Retry(key, bindRetry)
			}
		}
	})
}

// bind is a request to create a Binding.
func bind(pod *api.Pod, node string) api.Request {
	return api.About(spec.RequestCreate, pod, func(s *api.Store, by api.Author, _ api.Object) (api.Object, error) {
		return s.Patch(by, pod.Key, pod.UID, func(o api.Object) bool {
			live := api.As[*api.Pod](o)
			unbound := live.Node == "" && !live.Deleting()
			live.Node = node
			return unbound
		})
	})
}
