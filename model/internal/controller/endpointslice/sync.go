package endpointslice

import (
	"errors"
	"slices"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/controller"
)

var (
	errStaleSlices = errors.New("the cache of EndpointSlices is out of date")
	errMissingNode = errors.New("a pod's node is not in the cache")
)

// tracker stands for EndpointSliceTracker: the generation that was last written of each of a Service's slices.
type tracker map[api.UID]int64

const deletionExpected = -1

// isNews stands for ShouldSync.
func (t tracker) isNews(slice *api.EndpointSlice) bool {
	generation, tracked := t[slice.UID]
	return !tracked || slice.Generation > generation
}

// stale stands for StaleSlices: the cache lacks one of the controller's own writes.
func (t tracker) stale(cached []*api.EndpointSlice) bool {
	for uid, generation := range t { //maporder:ok any one will do
		i := slices.IndexFunc(cached, func(slice *api.EndpointSlice) bool { return slice.UID == uid })
		if wanted := generation != deletionExpected; wanted != (i >= 0) || (wanted && cached[i].Generation < generation) {
			return true
		}
	}
	return false
}

type syncer struct {
	*controller.Worker
	keeper *keeper
	writes writes
	// err is what the sync ends with if its writes succeed.
	err error
}

// Read stands for syncService, up to its first write.
func (s *syncer) Read(key *api.Key) controller.Next {
	k := s.keeper
	service := api.As[*api.Service](k.services.Get(key))
	if service == nil {
		*k.written.At(key) = nil
		return controller.Done
	}
	if len(service.Selector) == 0 {
		return controller.Done
	}
	existing := slices.DeleteFunc(slices.Clone(k.slices.Get(key)), (*api.EndpointSlice).Deleting)
	if k.written.Get(key).stale(existing) {
		s.writes, s.err = writes{}, errStaleSlices
		return controller.AtOnce
	}
	var wanted []api.Endpoint
	wanted, s.err = endpointsOf(service, &k.pods, k.hasNode)
	s.writes = reconcile(service, existing, wanted)
	return controller.AtOnce
}

// Act stands for finalize.
func (s *syncer) Act(key *api.Key) error {
	var requests []api.Request
	for _, slice := range s.writes.create {
		requests = append(requests, api.Generate(api.ResourceOf(api.KindEndpointSlice), slice))
	}
	for _, slice := range s.writes.update {
		requests = append(requests, api.Update(slice))
	}
	for _, request := range requests {
		written, err := s.Call(request)
		if err != nil {
			return err
		}
		s.track(key, written.Metadata().UID, written.Metadata().Generation)
	}
	for _, slice := range s.writes.remove {
		_, err := s.Call(api.Delete(slice.Key, api.DeleteOptions{}))
		if err != nil {
			return err
		}
		s.track(key, slice.UID, deletionExpected)
	}
	return s.err
}

func (s *syncer) track(service *api.Key, slice api.UID, generation int64) {
	written := s.keeper.written.At(service)
	if *written == nil {
		*written = tracker{}
	}
	(*written)[slice] = generation
}
