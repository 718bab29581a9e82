package controlplane

import (
	"context"

	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/scale"
	"k8s.io/kubernetes/pkg/controller/disruption"

	"example.com/simrun/scenarios/spec"
)

func buildDisruption(ctx context.Context, l *life) (runner, error) {
	client, mapper := l.client(), mapperOf(l.Catalog)
	scales, err := scale.NewForConfig(l.controllerConfig(), mapper, dynamic.LegacyAPIPathResolverFunc, scale.NewDiscoveryScaleKindResolver(client.Discovery()))
	if err != nil {
		return nil, err
	}
	c := disruption.NewDisruptionController(ctx, l.pods(),
		l.watching(spec.PodDisruptionBudgets).Policy().V1().PodDisruptionBudgets(),
		l.watching(spec.ReplicationControllers).Core().V1().ReplicationControllers(),
		l.watching(spec.ReplicaSets).Apps().V1().ReplicaSets(),
		l.watching(spec.Deployments).Apps().V1().Deployments(),
		l.watching(spec.StatefulSets).Apps().V1().StatefulSets(),
		client, mapper, scales, client.Discovery())
	observeKeys(l, c, "queue", spec.KindPodDisruptionBudget, 0)
	return func(ctx context.Context) {
		c.Run(ctx, int(l.plane.config.DisruptionController.ConcurrentDisruptionSyncs))
	}, nil
}
