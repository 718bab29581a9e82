package spec

import (
	"cmp"
	"math"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

const maxManifestSeconds = int(maxDuration / time.Second)

// workload converts the fields that all workloads share with a ReplicaSet.
func (c *conversion) workload(meta *metav1.ObjectMeta, spec *appsv1.ReplicaSetSpec) Workload {
	c.skip("a template's nodeName", spec.Template.Spec.NodeName != "")
	w := Workload{
		Namespace:       meta.Namespace,
		Name:            meta.Name,
		Replicas:        bounded(c, "spec.replicas", spec.Replicas, 1, maxClusterPods),
		MinReadySeconds: bounded(c, "spec.minReadySeconds", &spec.MinReadySeconds, 0, maxManifestSeconds),
		Template:        c.template("spec.template.", &spec.Template.ObjectMeta, &spec.Template.Spec),
		Manifest:        c.manifest,
	}
	if len(c.flaws) > 0 {
		return w
	}
	selector := spec.Selector
	if selector == nil && (c.apiVersion == "v1" || c.apiVersion == extensionsV1beta1 || c.apiVersion == appsV1beta1) {
		selector = &metav1.LabelSelector{MatchLabels: w.Template.Labels}
	}
	var err error
	switch w.Selector, err = metav1.LabelSelectorAsSelector(selector); {
	case err != nil:
		c.flaw("spec.selector", "%s", unlessTemplate(err.Error(), "the selector has a label or an operator that is not valid"))
	case selector == nil || w.Selector.Empty():
		c.flaw("spec.selector", "this %s needs a spec.selector that matches its template's labels", c.kind)
	case !w.Selector.Matches(w.Template.Labels):
		c.flaw("spec.selector", "the selector does not match the template's labels")
	}
	return w
}

func (c *conversion) replicaSet(o *kubeObject[appsv1.ReplicaSetSpec, unreadStatus]) Object {
	return ReplicaSet{c.workload(&o.Metadata, &o.Spec), KindReplicaSet}
}

func (c *conversion) replicationController(o *kubeObject[corev1.ReplicationControllerSpec, unreadStatus]) Object {
	spec := appsv1.ReplicaSetSpec{Replicas: o.Spec.Replicas, MinReadySeconds: o.Spec.MinReadySeconds}
	if o.Spec.Template != nil {
		spec.Template = *o.Spec.Template
	}
	if len(o.Spec.Selector) > 0 {
		spec.Selector = &metav1.LabelSelector{MatchLabels: o.Spec.Selector}
	}
	return ReplicaSet{c.workload(&o.Metadata, &spec), KindReplicationController}
}

func (c *conversion) deployment(o *kubeObject[appsv1.DeploymentSpec, unreadStatus]) Object {
	const defaultDeadline = 600
	spec := &o.Spec
	step, history := intstr.FromString("25%"), 10
	switch c.apiVersion {
	case extensionsV1beta1:
		step, history = intstr.FromInt32(1), math.MaxInt32
	case appsV1beta1:
		history = 2
	}
	c.skip("progressDeadlineSeconds", spec.ProgressDeadlineSeconds != nil && *spec.ProgressDeadlineSeconds != defaultDeadline)
	rolling := cmp.Or(spec.Strategy.RollingUpdate, &appsv1.RollingUpdateDeployment{})
	const path = "spec.strategy.rollingUpdate"
	d := Deployment{
		Workload: c.workload(&o.Metadata, &appsv1.ReplicaSetSpec{
			Replicas: spec.Replicas, MinReadySeconds: spec.MinReadySeconds, Selector: spec.Selector, Template: spec.Template,
		}),
		Strategy:             Strategy(c.keyword("spec.strategy.type", string(spec.Strategy.Type), string(RollingUpdate), string(Recreate))),
		MaxSurge:             *cmp.Or(rolling.MaxSurge, &step),
		MaxUnavailable:       *cmp.Or(rolling.MaxUnavailable, &step),
		Paused:               spec.Paused,
		RevisionHistoryLimit: bounded(c, "spec.revisionHistoryLimit", spec.RevisionHistoryLimit, history, math.MaxInt32),
	}
	surge, unavailable := c.rollingStep(path+".maxSurge", d.MaxSurge), c.rollingStep(path+".maxUnavailable", d.MaxUnavailable)
	switch {
	case d.Strategy == Recreate && spec.Strategy.RollingUpdate != nil:
		c.flaw(path, "rollingUpdate cannot go with the strategy Recreate")
	case surge == 0 && unavailable == 0:
		c.flaw(path, "maxSurge and maxUnavailable cannot both be 0")
	case d.MaxUnavailable.Type == intstr.String && unavailable > 100:
		c.flaw(path+".maxUnavailable", "maxUnavailable cannot be more than 100%%")
	}
	return d
}

// rollingStep is a count or a percentage as a plain number, or -1 if it is neither.
func (c *conversion) rollingStep(path string, step intstr.IntOrString) int {
	n, err := intstr.GetScaledValueFromIntOrPercent(&step, 100, true)
	if err != nil || n < 0 || n > math.MaxInt32 {
		name := path[strings.LastIndexByte(path, '.')+1:]
		c.flaw(path, "%s", unlessTemplate(step.StrVal, name+" must be a count or a percentage such as 25%, not "+quoteWord(step.String())))
		return -1
	}
	return n
}
