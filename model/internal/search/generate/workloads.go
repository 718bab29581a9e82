package generate

import (
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	"example.com/simrun/model/internal/search/kind"
	"example.com/simrun/scenarios/spec"
)

var one, none = intstr.FromInt32(1), intstr.FromInt32(0)

// wholeCluster makes a few nodes, and one or two workloads of different kinds.
func (g *generator) wholeCluster() {
	zoned := g.oneIn(2)
	for i := range pick(g, []int{3, 3, 2, 4}) {
		node := spec.Node{Name: "node-" + strconv.Itoa(i+1), MaxPods: spec.DefaultMaxPods, Sources: []spec.Source{spec.SourceAPI}}
		if zoned {
			node.Labels = labels.Set{corev1.LabelTopologyZone: "zone-" + strconv.Itoa(1+i%2)}
		}
		g.scenario.Nodes = append(g.scenario.Nodes, node)
	}
	makers := []func() spec.Object{g.deployment, g.statefulSet, g.daemonSet, g.job}
	first := g.IntN(len(makers))
	g.addWorkload(makers[first]())
	if g.oneIn(3) {
		g.addWorkload(makers[(first+1+g.IntN(len(makers)-1))%len(makers)]())
	}
}

// addWorkload declares one, and maybe a Service and a budget for its pods.
func (g *generator) addWorkload(o spec.Object) {
	w, s := kind.Workload(o), g.scenario
	s.Objects = append(s.Objects, o)
	if g.oneIn(2) {
		s.Objects = append(s.Objects, spec.Service{Namespace: w.Namespace, Name: w.Name, Port: 80, Type: spec.ClusterIP, Selector: w.Template.Labels})
	}
	if w.Replicas == 0 || g.oneIn(2) {
		return
	}
	budget := spec.PodDisruptionBudget{Namespace: w.Namespace, Name: w.Name, Selector: w.Selector, UnhealthyPodEvictionPolicy: policyv1.IfHealthyBudget}
	if g.oneIn(2) {
		budget.MinAvailable = new(pick(g, []intstr.IntOrString{one, intstr.FromInt32(2), intstr.FromString("50%")}))
	} else {
		budget.MaxUnavailable = new(one)
	}
	s.Objects = append(s.Objects, budget)
}

// common is what the workloads of a whole cluster share.
func (g *generator) common(name string, replicas int) spec.Workload {
	own := labels.Set{"app": name}
	w := spec.Workload{Namespace: spec.DefaultNamespace, Name: name, Replicas: replicas, Selector: labels.SelectorFromSet(own)}
	w.Template = spec.Template{Labels: own, Image: "v1", Grace: spec.DefaultGrace}
	if g.oneIn(2) {
		w.Template = g.template(w.Template)
	}
	w.Template = g.placementRules(w.Template)
	if g.oneIn(6) {
		w.MinReadySeconds = 5
	}
	return w
}

func (g *generator) deployment() spec.Object {
	d := g.strategy(g.common("web", 1+g.IntN(4)))
	if g.oneIn(6) {
		d.ProgressDeadlineSeconds = 60
	}
	return d
}

func (g *generator) statefulSet() spec.Object {
	s := spec.StatefulSet{Workload: g.common("db", 1+g.IntN(3)), MaxUnavailable: one, RevisionHistoryLimit: 10}
	s.PodManagementPolicy = pick(g, []appsv1.PodManagementPolicyType{appsv1.OrderedReadyPodManagement, appsv1.ParallelPodManagement})
	s.Strategy = pick(g, []spec.Strategy{spec.RollingUpdate, spec.RollingUpdate, spec.RollingUpdate, spec.OnDelete})
	if s.Strategy == spec.RollingUpdate {
		s.Partition, s.MaxUnavailable = pick(g, []int{0, 0, 0, 1}), pick(g, []intstr.IntOrString{one, one, intstr.FromInt32(2)})
	}
	return s
}

func (g *generator) daemonSet() spec.Object {
	d := spec.DaemonSet{Workload: g.common("agent", 0), MaxSurge: none, MaxUnavailable: one, RevisionHistoryLimit: 10}
	d.Strategy = pick(g, []spec.Strategy{spec.RollingUpdate, spec.RollingUpdate, spec.RollingUpdate, spec.OnDelete})
	if d.Strategy == spec.RollingUpdate && g.oneIn(3) {
		d.MaxSurge, d.MaxUnavailable = one, none
	}
	return d
}

func (g *generator) job() spec.Object {
	j := spec.Job{Workload: g.common("batch", 0), Parallelism: 1 + g.IntN(2), Completions: new(1 + g.IntN(4)), BackoffLimit: pick(g, []int{6, 2})}
	j.Selector, j.MinReadySeconds = labels.SelectorFromSet(labels.Set{batchv1.JobNameLabel: j.Name}), 0
	j.CompletionMode = pick(g, []batchv1.CompletionMode{batchv1.NonIndexedCompletion, batchv1.NonIndexedCompletion, batchv1.IndexedCompletion})
	j.PodReplacementPolicy = pick(g, []batchv1.PodReplacementPolicy{batchv1.TerminatingOrFailed, batchv1.Failed})
	d := j.Template.Detail()
	d.RestartPolicy = pick(g, []corev1.RestartPolicy{corev1.RestartPolicyNever, corev1.RestartPolicyOnFailure})
	j.Template = j.Template.WithDetails(d)
	j.Template.Image = g.image(taskImage, taskImage, "v1", failingImage)
	if g.oneIn(8) {
		j.ActiveDeadlineSeconds = 60
	}
	return j
}
