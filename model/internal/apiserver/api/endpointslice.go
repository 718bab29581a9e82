package api

import (
	"fmt"
	"slices"

	"example.com/simrun/scenarios/spec"
)

// KindEndpointSlice is the kind of an [EndpointSlice]. A scenario's short lists have none.
const KindEndpointSlice spec.Kind = "endpointslice.discovery.k8s.io"

// EndpointSlice is some of a Service's endpoints.
type EndpointSlice struct {
	Meta
	// Service is the one that its label names, or nil.
	Service *Key
	// Endpoints is shared between versions, so it is replaced and never changed.
	Endpoints []Endpoint
}

// Endpoint is one address of a Service.
type Endpoint struct {
	// Pod is nil, and UID zero, for an address that refers to no pod.
	Pod *Key
	UID UID
	// Ready is Serving and not Terminating, unless the Service publishes addresses that are not ready.
	Ready, Serving, Terminating bool
}

// ReadyCount counts the ready endpoints.
func (e *EndpointSlice) ReadyCount() (n int) {
	for _, endpoint := range e.Endpoints {
		if endpoint.Ready {
			n++
		}
	}
	return n
}

// Clone implements [Object].
func (e *EndpointSlice) Clone() Object { return Copy(e) }

func (e *EndpointSlice) replicas() int { return 0 }

func (e *EndpointSlice) sameSpec(old Object) bool {
	return slices.Equal(e.Endpoints, As[*EndpointSlice](old).Endpoints)
}

func (e *EndpointSlice) takeSpec(Object) {}

func (e *EndpointSlice) set(spec.Change) {}

func (e *EndpointSlice) describe() string {
	return fmt.Sprintf("%d of %d endpoints ready", e.ReadyCount(), len(e.Endpoints))
}

func (e *EndpointSlice) describeUpdate(Object) string {
	return "updates " + e.Key.Path + ": " + e.describe()
}
