package controlplane

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/events"
	"k8s.io/kubernetes/pkg/scheduler"
	"k8s.io/kubernetes/pkg/scheduler/apis/config/latest"
	"k8s.io/kubernetes/pkg/scheduler/metrics"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

// buildScheduler stands for kube-scheduler's Setup and Run. Its events are dropped.
func buildScheduler(ctx context.Context, l *life) (runner, error) {
	config, err := latest.Default()
	if err != nil {
		return nil, err
	}
	limits := config.ClientConnection
	client := kubernetes.NewForConfigOrDie(l.config(l.transport(), limits.QPS, limits.Burst))
	reader := kubernetes.NewForConfigOrDie(l.config(l.own.transport(), limits.QPS, limits.Burst))
	l.own.open(scheduler.NewInformerFactory(reader, 0, nil), 0)
	s, err := scheduler.New(ctx, client, l.own.typed, nil, func(string) events.EventRecorderLogger { return &events.FakeRecorder{} },
		scheduler.WithProfiles(config.Profiles...),
		scheduler.WithPercentageOfNodesToScore(config.PercentageOfNodesToScore),
		scheduler.WithPodInitialBackoffSeconds(config.PodInitialBackoffSeconds),
		scheduler.WithPodMaxBackoffSeconds(config.PodMaxBackoffSeconds),
		scheduler.WithParallelism(config.Parallelism))
	if err != nil {
		return nil, err
	}
	// Nobody reads its metrics, and flushing them each second took a tenth of a run.
	recorder := *private[*metrics.MetricAsyncRecorder](s.SchedulingQueue, "metricsRecorder")
	*private[int](recorder, "bufferSize") = 0
	pending := &pendingPods{scheduler: s}
	l.backlogs = append(l.backlogs, pending)
	l.own.typed.Start(ctx.Done())
	return func(ctx context.Context) {
		l.own.typed.WaitForCacheSync(ctx.Done())
		err := s.WaitForHandlersSync(ctx)
		if err != nil {
			panic(err)
		}
		pending.started = true
		s.Run(ctx)
	}, nil
}

// pendingPods is the scheduler's backlog. A pod that fits nowhere is no part of it.
type pendingPods struct {
	scheduler *scheduler.Scheduler
	started   bool
}

func (p *pendingPods) served() bool { return p.started }

func (p *pendingPods) done() bool {
	q := p.scheduler.SchedulingQueue
	return len(q.PodsInActiveQ())+len(q.InFlightPods())+len(q.PodsInBackoffQ()) == 0
}

func (p *pendingPods) retrying(key *api.Key) bool {
	q := p.scheduler.SchedulingQueue
	named := func(pod *corev1.Pod) bool { return pod.Namespace == key.Namespace && pod.Name == key.Name }
	return key.Kind == spec.KindPod && (slices.ContainsFunc(q.PodsInBackoffQ(), named) || slices.ContainsFunc(q.UnschedulablePods(), named))
}
