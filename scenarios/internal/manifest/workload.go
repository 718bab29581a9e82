package manifest

import (
	"cmp"
	"math"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"example.com/simrun/scenarios/internal/kubeyaml"
	"example.com/simrun/scenarios/internal/spec"
)

// The API versions of workloads whose defaults differ from today's.
const (
	extensionsV1beta1 = "extensions/v1beta1"
	appsV1beta1       = "apps/v1beta1"
)

const defaultHistoryLimit = 10

// workload converts the fields that lasting workloads share with a ReplicaSet.
func (c *conversion) workload(meta *metav1.ObjectMeta, given *appsv1.ReplicaSetSpec) spec.Workload {
	w := spec.Workload{
		Namespace:       meta.Namespace,
		Name:            meta.Name,
		Replicas:        kubeyaml.Bounded(c.Object, "spec.replicas", given.Replicas, 1, spec.MaxClusterPods),
		MinReadySeconds: kubeyaml.Bounded(c.Object, "spec.minReadySeconds", &given.MinReadySeconds, 0, maxManifestSeconds),
		Template:        c.lastingTemplate(&given.Template),
		Manifest:        c.manifest,
	}
	w.Placement = c.readFolded(meta).Placement
	w.Placement = w.Placement[:min(len(w.Placement), max(w.Replicas, 0))]
	if !c.Sound() {
		return w
	}
	selector := given.Selector
	if selector == nil && (c.APIVersion == "v1" || c.APIVersion == extensionsV1beta1 || c.APIVersion == appsV1beta1) {
		selector = &metav1.LabelSelector{MatchLabels: w.Template.Labels}
	}
	w.Selector = c.selector(selector)
	switch {
	case !c.Sound():
	case selector == nil || w.Selector.Empty():
		c.Flaw("spec.selector", "this %s needs a spec.selector that matches its template's labels", c.Kind)
	case !w.Selector.Matches(w.Template.Labels):
		c.Flaw("spec.selector", "the selector does not match the template's labels")
	}
	return w
}

// workloadTemplate converts the template of a workload, and uses it up.
func (c *conversion) workloadTemplate(given *corev1.PodTemplateSpec) spec.Template {
	node := given.Spec.NodeName
	if len(given.Spec.Containers) > 0 {
		c.record.mainContainer = given.Spec.Containers[0].Name
	}
	t := c.template("spec.template.", &given.ObjectMeta, &given.Spec)
	if node == "" || !c.Pardonable("the nodeName of the", func() { c.CheckName("spec.template.spec.nodeName", node) }) {
		return t
	}
	d := t.Detail()
	d.NodeName = node
	return t.WithDetails(d)
}

// lastingTemplate is workloadTemplate for a kind whose pods never finish.
func (c *conversion) lastingTemplate(given *corev1.PodTemplateSpec) spec.Template {
	t := c.workloadTemplate(given)
	d := t.Detail()
	usable := c.Pardonable("the restartPolicy and deadline of the", func() {
		if d.RestartPolicy != "" {
			c.Flaw("spec.template.spec.restartPolicy", "the pods of a %s must have the restartPolicy Always", c.Kind)
		}
		if d.ActiveDeadline != 0 {
			c.Flaw("spec.template.spec.activeDeadlineSeconds", "the pods of a %s cannot have activeDeadlineSeconds", c.Kind)
		}
	})
	if usable {
		return t
	}
	d.RestartPolicy, d.ActiveDeadline = "", 0
	return t.WithDetails(d)
}

func (c *conversion) replicaSet(o *kubeyaml.Fields[appsv1.ReplicaSetSpec, kubeyaml.UnreadStatus]) spec.Object {
	return spec.ReplicaSet{Workload: c.workload(&o.Metadata, &o.Spec), Kind: spec.KindReplicaSet}
}

func (c *conversion) replicationController(o *kubeyaml.Fields[corev1.ReplicationControllerSpec, kubeyaml.UnreadStatus]) spec.Object {
	given := appsv1.ReplicaSetSpec{Replicas: o.Spec.Replicas, MinReadySeconds: o.Spec.MinReadySeconds}
	if o.Spec.Template != nil {
		given.Template = *o.Spec.Template
	}
	if len(o.Spec.Selector) > 0 {
		given.Selector = &metav1.LabelSelector{MatchLabels: o.Spec.Selector}
	}
	return spec.ReplicaSet{Workload: c.workload(&o.Metadata, &given), Kind: spec.KindReplicationController}
}

func (c *conversion) deployment(o *kubeyaml.Fields[appsv1.DeploymentSpec, kubeyaml.UnreadStatus]) spec.Object {
	given := &o.Spec
	step, history, deadline := intstr.FromString("25%"), defaultHistoryLimit, 0
	switch c.APIVersion {
	case extensionsV1beta1:
		step, history, deadline = intstr.FromInt32(1), math.MaxInt32, math.MaxInt32
	case appsV1beta1:
		history = 2
	}
	rolling := cmp.Or(given.Strategy.RollingUpdate, &appsv1.RollingUpdateDeployment{})
	const path = "spec.strategy.rollingUpdate"
	d := spec.Deployment{
		Workload: c.workload(&o.Metadata, &appsv1.ReplicaSetSpec{
			Replicas: given.Replicas, MinReadySeconds: given.MinReadySeconds, Selector: given.Selector, Template: given.Template,
		}),
		Strategy:             oneOf(c, "spec.strategy.type", spec.Strategy(given.Strategy.Type), spec.RollingUpdate, spec.Recreate),
		MaxSurge:             *cmp.Or(rolling.MaxSurge, &step),
		MaxUnavailable:       *cmp.Or(rolling.MaxUnavailable, &step),
		Paused:               given.Paused,
		RevisionHistoryLimit: c.count("spec.revisionHistoryLimit", given.RevisionHistoryLimit, history),
	}
	deadline = orSkipped(c, "the progress deadline", deadline, func() int {
		return c.count("spec.progressDeadlineSeconds", given.ProgressDeadlineSeconds, deadline)
	})
	if deadline != spec.DefaultProgressDeadlineSeconds {
		d.ProgressDeadlineSeconds = deadline
	}
	d.History = c.readFolded(&o.Metadata).History
	surge, unavailable := c.RollingStep(path+".maxSurge", d.MaxSurge), c.share(path+".maxUnavailable", d.MaxUnavailable)
	switch {
	case d.Strategy == spec.Recreate && given.Strategy.RollingUpdate != nil:
		c.Flaw(path, "rollingUpdate cannot go with the strategy Recreate")
	case surge == 0 && unavailable == 0:
		c.Flaw(path, "maxSurge and maxUnavailable cannot both be 0")
	}
	return d
}
