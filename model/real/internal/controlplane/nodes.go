package controlplane

import (
	"context"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	corelisters "k8s.io/client-go/listers/core/v1"
	upstream "k8s.io/kubernetes/pkg/controller"
	"k8s.io/kubernetes/pkg/controller/nodelifecycle"
	"k8s.io/kubernetes/pkg/controller/podgc"
	"k8s.io/kubernetes/pkg/controller/tainteviction"
	nodeutil "k8s.io/kubernetes/pkg/util/node"

	"example.com/simrun/model/internal/truth"
	"example.com/simrun/scenarios/spec"
)

// passCost is how long a periodic pass takes. With none, a pass would tie with the end of
// a node's grace or quarantine, each a whole number of periods, and act one period late.
const passCost = time.Millisecond

func buildNodeLifecycle(ctx context.Context, l *life) (runner, error) {
	config, nodes := l.plane.config.NodeLifecycleController, l.nodes()
	c, err := nodelifecycle.NewNodeLifecycleController(ctx,
		l.watching(spec.Leases).Coordination().V1().Leases(), l.pods(), nodes, l.watching(spec.DaemonSets).Apps().V1().DaemonSets(), l.client(),
		config.NodeMonitorPeriod.Duration+passCost, config.NodeStartupGracePeriod.Duration, config.NodeMonitorGracePeriod.Duration,
		nodeEvictionRate, secondaryNodeEvictionRate, largeClusterSize, unhealthyZoneShare)
	if err != nil {
		return nil, err
	}
	lister := nodes.Lister()
	*private[corelisters.NodeLister](c, "nodeLister") = withoutStandIns{lister, l.plane.Truth}
	l.backlogs = append(l.backlogs, chore(func() bool {
		all, _ := lister.List(labels.Everything())
		return slices.ContainsFunc(all, recovering)
	}))
	return c.Run, nil
}

// withoutStandIns leaves out the Nodes of standalone kubelets, which a cluster would not have.
type withoutStandIns struct {
	corelisters.NodeLister
	truth *truth.State
}

func (l withoutStandIns) List(selector labels.Selector) ([]*corev1.Node, error) {
	nodes, err := l.NodeLister.List(selector)
	return slices.DeleteFunc(nodes, func(node *corev1.Node) bool {
		machine := l.truth.Node(node.Name)
		return machine != nil && !machine.HearsAPI
	}), err
}

// These defaults are set by upstream's flags, and not in its configuration.
const (
	nodeEvictionRate          = 0.1
	secondaryNodeEvictionRate = 0.01
	largeClusterSize          = 50
	unhealthyZoneShare        = 0.55
)

// recovering reports whether a kubelet has called its node unready, which lasts only until its
// next report, or whether a node is ready and still tainted for not having been.
func recovering(node *corev1.Node) bool {
	if slices.ContainsFunc(node.Status.Conditions, func(c corev1.NodeCondition) bool {
		return c.Type == corev1.NodeReady && c.Status == corev1.ConditionFalse
	}) {
		return true
	}
	return nodeutil.IsNodeReady(node) && slices.ContainsFunc(node.Spec.Taints, func(t corev1.Taint) bool {
		return t.Key == corev1.TaintNodeNotReady || t.Key == corev1.TaintNodeUnreachable
	})
}

func buildTaintEviction(ctx context.Context, l *life) (runner, error) {
	// Upstream leaves this index to the node lifecycle controller, whose informer may be another.
	err := upstream.AddPodNodeNameIndexer(l.pods().Informer())
	if err != nil {
		return nil, err
	}
	c, err := tainteviction.New(ctx, l.client(), l.pods(), l.nodes(), spec.TaintEvictionController)
	if err != nil {
		return nil, err
	}
	return c.Run, nil
}

func buildPodCollector(ctx context.Context, l *life) (runner, error) {
	pods, nodes := l.pods(), l.nodes()
	c := podgc.NewPodGC(ctx, l.client(), pods, nodes, int(l.plane.config.PodGCController.TerminatedPodGCThreshold))
	*private[time.Duration](c, "gcCheckPeriod") += passCost
	podLister, nodeLister := pods.Lister(), nodes.Lister()
	l.backlogs = append(l.backlogs, chore(func() bool {
		all, _ := podLister.List(labels.Everything())
		return slices.ContainsFunc(all, func(pod *corev1.Pod) bool {
			_, err := nodeLister.Get(pod.Spec.NodeName)
			return pod.Spec.NodeName != "" && err != nil && pod.DeletionTimestamp == nil
		})
	}))
	return c.Run, nil
}
