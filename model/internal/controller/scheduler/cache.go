package scheduler

import (
	"slices"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

// Caches implements [controller.Controller].
func (s *scheduler) Caches() []api.Cache {
	caches := slices.Clone(s.Loop.Caches())
	for i, cache := range caches {
		if cache.Topic().Kind == spec.KindPod {
			caches[i] = unfinishedPods{cache, s.Store()}
		}
	}
	return caches
}

// unfinishedPods is the pod cache as the checkers should see it. Upstream's watch selects
// only unfinished pods, so it has no copy of a finished one to be wrong about.
type unfinishedPods struct {
	api.Cache
	store *api.Store
}

func (c unfinishedPods) Get(key *api.Key) api.Object {
	selected := func(pod api.Object) bool { return pod != nil && !api.As[*api.Pod](pod).Status.Phase.Terminal() }
	cached, stored := c.Cache.Get(key), c.store.Get(key)
	if !selected(cached) && !selected(stored) {
		return stored
	}
	return cached
}
