package controlplane

import (
	"context"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/kubernetes"
	appsclient "k8s.io/client-go/kubernetes/typed/apps/v1"
	"k8s.io/kubernetes/pkg/controller/deployment"

	"example.com/simrun/model/internal/annotate"
	"example.com/simrun/scenarios/spec"
)

func buildDeployment(ctx context.Context, l *life) (runner, error) {
	deployments := l.watching(spec.Deployments).Apps().V1().Deployments()
	sets := l.watching(spec.ReplicaSets).Apps().V1().ReplicaSets()
	c, err := deployment.NewDeploymentController(ctx, deployments, sets, l.pods(), rolloutClient{l.client()})
	if err != nil {
		return nil, err
	}
	deploymentLister, setLister := deployments.Lister(), sets.Lister()
	follow(c, observeKeys(l, c, "queue", spec.KindDeployment, 0), func(s *sync) {
		d, err := deploymentLister.Deployments(s.object.Namespace).Get(s.object.Name)
		if err != nil {
			return
		}
		s.basis = l.plane.workloads[versionOf(d)]
		s.rollout = &rollout{replicas: *d.Spec.Replicas, asked: map[string]int32{}}
		all, _ := setLister.ReplicaSets(d.Namespace).List(labels.Everything())
		for _, rs := range all {
			if metav1.IsControlledBy(rs, d) {
				s.rollout.asked[rs.Name] = *rs.Spec.Replicas
				s.rollout.total += *rs.Spec.Replicas
				s.rollout.available += rs.Status.AvailableReplicas
			}
		}
	})
	return func(ctx context.Context) {
		c.Run(ctx, int(l.plane.config.DeploymentController.ConcurrentDeploymentSyncs))
	}, nil
}

// rollout is what a sync knows of a Deployment: its caches, and its own writes.
type rollout struct {
	// asked is the replicas of each ReplicaSet, which add up to total.
	asked                      map[string]int32
	replicas, total, available int32
}

// resize reports the view on which a write rests, if the write changes a ReplicaSet's size.
func resize(ctx context.Context, rs *appsv1.ReplicaSet) {
	s := ctx.Value(syncKey{}).(*sync)
	r := s.rollout
	more := *rs.Spec.Replicas - r.asked[rs.Name]
	if more != 0 {
		s.report(spec.ControllerDecided, rolloutNote{s.object, r.replicas, r.total, r.available})
		r.asked[rs.Name], r.total = *rs.Spec.Replicas, r.total+more
	}
}

type rolloutNote struct {
	object                     spec.Ref
	replicas, total, available int32
}

func (n rolloutNote) String() string {
	return fmt.Sprintf("sees ReplicaSets of %s that ask for %s and have %d available, against a spec of %d",
		n.object, annotate.Count(int(n.total), "pod"), n.available, n.replicas)
}

// These three wrap a client down to its writes of ReplicaSets.
type (
	rolloutClient struct{ kubernetes.Interface }
	rolloutApps   struct{ appsclient.AppsV1Interface }
	rolloutSets   struct{ appsclient.ReplicaSetInterface }
)

func (c rolloutClient) AppsV1() appsclient.AppsV1Interface { return rolloutApps{c.Interface.AppsV1()} }

func (c rolloutApps) ReplicaSets(namespace string) appsclient.ReplicaSetInterface {
	return rolloutSets{c.AppsV1Interface.ReplicaSets(namespace)}
}

func (c rolloutSets) Create(ctx context.Context, rs *appsv1.ReplicaSet, options metav1.CreateOptions) (*appsv1.ReplicaSet, error) {
	resize(ctx, rs)
	return c.ReplicaSetInterface.Create(ctx, rs, options)
}

func (c rolloutSets) Update(ctx context.Context, rs *appsv1.ReplicaSet, options metav1.UpdateOptions) (*appsv1.ReplicaSet, error) {
	resize(ctx, rs)
	return c.ReplicaSetInterface.Update(ctx, rs, options)
}
