package controlplane

import (
	"context"
	"time"

	"k8s.io/client-go/util/flowcontrol"
	upstream "k8s.io/kubernetes/pkg/controller"
	"k8s.io/kubernetes/pkg/controller/cronjob"
	"k8s.io/kubernetes/pkg/controller/daemon"
	"k8s.io/kubernetes/pkg/controller/job"
	"k8s.io/kubernetes/pkg/controller/statefulset"

	"example.com/simrun/scenarios/spec"
)

func buildStatefulSet(ctx context.Context, l *life) (runner, error) {
	c := statefulset.NewStatefulSetController(ctx, l.pods(),
		l.watching(spec.StatefulSets).Apps().V1().StatefulSets(),
		l.watching(spec.PersistentVolumeClaims).Core().V1().PersistentVolumeClaims(),
		l.watching(spec.ControllerRevisions).Apps().V1().ControllerRevisions(), l.client())
	observeKeys(l, c, "queue", spec.KindStatefulSet, spec.Never)
	return func(ctx context.Context) {
		c.Run(ctx, int(l.plane.config.StatefulSetController.ConcurrentStatefulSetSyncs))
	}, nil
}

func buildDaemonSet(ctx context.Context, l *life) (runner, error) {
	c, err := daemon.NewDaemonSetsController(ctx,
		l.watching(spec.DaemonSets).Apps().V1().DaemonSets(),
		l.watching(spec.ControllerRevisions).Apps().V1().ControllerRevisions(),
		l.pods(), l.nodes(), l.client(), flowcontrol.NewBackOff(time.Second, 15*time.Minute))
	if err != nil {
		return nil, err
	}
	observeExpecting(c, observeKeys(l, c, "queue", spec.KindDaemonSet, spec.Never))
	observeKeys(l, c, "nodeUpdateQueue", spec.KindNode, 0)
	return func(ctx context.Context) {
		c.Run(ctx, int(l.plane.config.DaemonSetController.ConcurrentDaemonSetSyncs))
	}, nil
}

// buildJob gives no informers for Workloads and PodGroups, whose gate is off.
func buildJob(ctx context.Context, l *life) (runner, error) {
	c, err := job.NewController(ctx, l.client(), l.pods(), l.watching(spec.Jobs).Batch().V1().Jobs(), nil, nil)
	if err != nil {
		return nil, err
	}
	observeExpecting(c, observeKeys(l, c, "queue", spec.KindJob, job.SyncJobBatchPeriod))
	return func(ctx context.Context) { c.Run(ctx, int(l.plane.config.JobController.ConcurrentJobSyncs)) }, nil
}

func buildCronJob(ctx context.Context, l *life) (runner, error) {
	c, err := cronjob.NewControllerV2(ctx, l.watching(spec.Jobs).Batch().V1().Jobs(), l.watching(spec.CronJobs).Batch().V1().CronJobs(), l.client())
	if err != nil {
		return nil, err
	}
	observeKeys(l, c, "queue", kindCronJob, 0)
	return func(ctx context.Context) { c.Run(ctx, int(l.plane.config.CronJobController.ConcurrentCronJobSyncs)) }, nil
}

// observeExpecting is for a controller with a syncHandler and plain expectations.
func observeExpecting(controller any, q *queue[string]) {
	follow(controller, q, nil)
	observeExpectations(private[upstream.ControllerExpectationsInterface](controller, "expectations"), q)
}
