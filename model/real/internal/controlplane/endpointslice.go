package controlplane

import (
	"context"

	"k8s.io/kubernetes/pkg/controller/endpointslice"

	"example.com/simrun/scenarios/spec"
)

func buildEndpointSlice(ctx context.Context, l *life) (runner, error) {
	config := l.plane.config.EndpointSliceController
	c := endpointslice.NewController(ctx, l.pods(), l.watching(spec.Services).Core().V1().Services(), l.nodes(),
		l.watching(spec.EndpointSlices).Discovery().V1().EndpointSlices(),
		config.MaxEndpointsPerSlice, l.client(), config.EndpointUpdatesBatchPeriod.Duration)
	// It has no kind, since what no-stall asks of a Service is the service controller's work.
	observeKeys(l, c, "serviceQueue", "", spec.Never)
	return func(ctx context.Context) { c.Run(ctx, int(config.ConcurrentServiceEndpointSyncs)) }, nil
}
