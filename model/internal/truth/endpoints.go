package truth

import (
	"slices"

	"example.com/simrun/model/internal/apiserver/api"
)

var endpointSliceKind = kind{record: recordSlice}

// endpoints is what the slices of one Service's name list.
type endpoints struct {
	slices          []*api.EndpointSlice
	ready, minReady int
}

func (s *State) endpointsOf(service *api.Key) *endpoints {
	slot := s.endpoints.At(service)
	if *slot == nil {
		*slot = &endpoints{}
	}
	return *slot
}

// Slices lists a Service's EndpointSlices. The list is valid until the next write.
func (s *State) Slices(service *api.Key) []*api.EndpointSlice { return s.endpointsOf(service).slices }

func recordSlice(s *State, write *Write) {
	if slice := api.As[*api.EndpointSlice](write.New); slice != nil && slice.Service != nil {
		e := s.endpointsOf(slice.Service)
		e.slices, e.ready, write.Service = append(e.slices, slice), e.ready+slice.ReadyCount(), slice.Service
	}
	if old := api.As[*api.EndpointSlice](write.Old); old != nil && old.Service != nil {
		e := s.endpointsOf(old.Service)
		e.slices = slices.DeleteFunc(e.slices, func(slice *api.EndpointSlice) bool { return slice == old })
		e.ready -= old.ReadyCount()
		e.minReady, write.Service = min(e.minReady, e.ready), old.Service
	}
}
