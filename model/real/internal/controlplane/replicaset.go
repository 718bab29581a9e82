package controlplane

import (
	"context"
	"fmt"

	appslisters "k8s.io/client-go/listers/apps/v1"
	upstream "k8s.io/kubernetes/pkg/controller"
	"k8s.io/kubernetes/pkg/controller/replicaset"
	"k8s.io/kubernetes/pkg/controller/replication"

	"example.com/simrun/model/internal/annotate"
	"example.com/simrun/scenarios/spec"
)

func buildReplicaSet(ctx context.Context, l *life) (runner, error) {
	sets := l.watching(spec.ReplicaSets).Apps().V1().ReplicaSets()
	c := replicaset.NewReplicaSetController(ctx, sets, l.pods(), l.client(), replicaset.BurstReplicas)
	observeReplicas(l, c, spec.KindReplicaSet)
	return func(ctx context.Context) { c.Run(ctx, int(l.plane.config.ReplicaSetController.ConcurrentRSSyncs)) }, nil
}

func buildReplication(ctx context.Context, l *life) (runner, error) {
	controllers := l.watching(spec.ReplicationControllers).Core().V1().ReplicationControllers()
	c := replication.NewReplicationManager(ctx, l.pods(), controllers, l.client(), replication.BurstReplicas)
	observeReplicas(l, &c.ReplicaSetController, spec.KindReplicationController)
	return func(ctx context.Context) { c.Run(ctx, int(l.plane.config.ReplicationController.ConcurrentRCSyncs)) }, nil
}

func observeReplicas(l *life, c *replicaset.ReplicaSetController, kind spec.Kind) {
	q := observeKeys(l, c, "queue", kind, spec.Never)
	lister := *private[appslisters.ReplicaSetLister](c, "rsLister")
	follow(c, q, func(s *sync) {
		rs, err := lister.ReplicaSets(s.object.Namespace).Get(s.object.Name)
		if err == nil {
			s.basis, s.replicas = l.plane.workloads[versionOf(rs)], int(*rs.Spec.Replicas)
		}
	})
	tracking := *private[*upstream.UIDTrackingControllerExpectations](c, "expectations")
	observeExpectations(&tracking.ControllerExpectationsInterface, q).decided = func(s *sync, adds, deletes int) {
		s.report(spec.ControllerDecided, replicasNote{s.object, s.replicas, adds, deletes})
	}
}

// replicasNote works out what manageReplicas counted from what it decided.
type replicasNote struct {
	object              spec.Ref
	want, adds, deletes int
}

func (n replicasNote) String() string {
	have := annotate.Count(n.want-n.adds+n.deletes, "active pod")
	plan, bound := fmt.Sprintf("create %d", n.adds), "at most "
	if n.deletes > 0 {
		plan, bound = fmt.Sprintf("delete %d", n.deletes), "at least "
	}
	if n.adds+n.deletes == replicaset.BurstReplicas {
		have = bound + have
	}
	return fmt.Sprintf("counts %s of %s against a spec of %d, and decides to %s", have, n.object, n.want, plan)
}
