package api

import (
	"fmt"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	"example.com/simrun/scenarios/spec"
)

// DaemonSet is a DaemonSet.
type DaemonSet struct {
	Meta
	// Spec is replaced whenever it changes, which raises the generation.
	Spec   *DaemonSetSpec
	Status DaemonSetStatus
	// TemplateEdits counts the changes of its template. The API server's template generation is one more.
	TemplateEdits int
}

// TemplateGenerationLabel says which template generation a DaemonSet's pod was made in.
const TemplateGenerationLabel = "pod-template-generation"

// TemplateGeneration is the value of that label for the present template.
func (d *DaemonSet) TemplateGeneration() string { return strconv.Itoa(d.TemplateEdits + 1) }

// DaemonSetSpec is what a DaemonSet asks for.
type DaemonSetSpec struct {
	Selector                 labels.Selector
	Template                 *Template
	MinReady                 time.Duration
	Strategy                 spec.Strategy
	MaxSurge, MaxUnavailable intstr.IntOrString
	HistoryLimit             int
}

// DaemonSetStatus counts nodes.
type DaemonSetStatus struct {
	// Desired counts those that should run the pod, and Misscheduled the others that have one.
	Desired, Misscheduled int
	// Current counts the desired ones that have a pod. The rest go by the oldest pod on each.
	Current, Ready, Available, Updated int
	ObservedGeneration                 int64
}

func buildDaemonSet(m Meta, declared spec.Object) Object {
	d := declared.(spec.DaemonSet)
	m.Labels, m.Original = d.Template.Labels, d.Manifest
	r := replicated(d.Workload)
	return &DaemonSet{Meta: m, Spec: &DaemonSetSpec{
		Selector: r.Selector, Template: r.Template, MinReady: r.MinReady, Strategy: d.Strategy,
		MaxSurge: d.MaxSurge, MaxUnavailable: d.MaxUnavailable, HistoryLimit: d.RevisionHistoryLimit,
	}}
}

// daemonTolerations stands for AddOrUpdateDaemonPodTolerations. The last is only for a pod on its node's network.
var daemonTolerations = []corev1.Toleration{
	{Key: corev1.TaintNodeNotReady, Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoExecute},
	{Key: corev1.TaintNodeUnreachable, Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoExecute},
	{Key: corev1.TaintNodeDiskPressure, Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoSchedule},
	{Key: corev1.TaintNodeMemoryPressure, Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoSchedule},
	{Key: corev1.TaintNodePIDPressure, Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoSchedule},
	{Key: corev1.TaintNodeUnschedulable, Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoSchedule},
	{Key: corev1.TaintNodeNetworkUnavailable, Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoSchedule},
}

// PodTemplate is the template with the tolerations that every daemon is given.
func (d *DaemonSet) PodTemplate() *Template {
	added := daemonTolerations
	if !d.Spec.Template.Detail().HostNetwork {
		added = added[:len(added)-1]
	}
	return d.Spec.Template.WithTolerations(added)
}

// Clone implements [Object].
func (d *DaemonSet) Clone() Object { return Copy(d) }

// Selects implements [Claimant].
func (d *DaemonSet) Selects(set labels.Set) bool { return d.Spec.Selector.Matches(set) }

func (d *DaemonSet) replicas() int { return 0 }

func (d *DaemonSet) sameSpec(old Object) bool { return same(d.Spec, As[*DaemonSet](old).Spec) }

func (d *DaemonSet) takeSpec(built Object) {
	was := d.Spec
	d.Spec = Copy(As[*DaemonSet](built).Spec)
	d.Spec.Selector = was.Selector
	d.countEdit(was.Template)
}

func (d *DaemonSet) countEdit(was *Template) {
	if !was.SameRevision(d.Spec.Template) {
		d.TemplateEdits++
	}
}

func (d *DaemonSet) set(change spec.Change) {
	d.Spec = Copy(d.Spec)
	switch c := change.(type) {
	case spec.SetMinReadySeconds:
		d.Spec.MinReady = time.Duration(c) * time.Second
	case spec.SetStrategy:
		d.Spec.Strategy = spec.Strategy(c)
	case spec.SetMaxSurge:
		d.Spec.MaxSurge = intstr.IntOrString(c)
	case spec.SetMaxUnavailable:
		d.Spec.MaxUnavailable = intstr.IntOrString(c)
	case spec.SetRevisionHistoryLimit:
		d.Spec.HistoryLimit = int(c)
	default:
		was := d.Spec.Template
		d.Spec.Template = was.with(change)
		d.countEdit(was)
	}
}

func (d *DaemonSet) describe() string { return "image " + d.Spec.Template.Image }

func (d *DaemonSet) describeUpdate(old Object) string {
	if As[*DaemonSet](old).Status == d.Status {
		return ""
	}
	return fmt.Sprintf("reports %s available on %d of %d nodes", d.Key.Path, d.Status.Available, d.Status.Desired)
}
