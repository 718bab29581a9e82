package api

import (
	"fmt"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	"example.com/simrun/scenarios/spec"
)

// Deployment is a Deployment.
type Deployment struct {
	Meta
	// Spec is replaced whenever it changes, which raises the generation.
	Spec   *DeploymentSpec
	Status DeploymentStatus
}

// DeploymentSpec is what a Deployment asks for.
type DeploymentSpec struct {
	Replicated
	Strategy                 spec.Strategy
	MaxSurge, MaxUnavailable intstr.IntOrString
	Paused                   bool
	HistoryLimit             int
}

// DeploymentStatus sums up a Deployment's ReplicaSets.
type DeploymentStatus struct {
	ReplicaStatus
	Updated, Revision, Collisions int
}

func buildDeployment(m Meta, declared spec.Object) Object {
	d := declared.(spec.Deployment)
	m.Labels, m.Original = d.Template.Labels, d.Manifest
	return &Deployment{Meta: m, Spec: &DeploymentSpec{
		Replicated: replicated(d.Workload), Strategy: d.Strategy, Paused: d.Paused,
		MaxSurge: d.MaxSurge, MaxUnavailable: d.MaxUnavailable, HistoryLimit: d.RevisionHistoryLimit,
	}}
}

// Clone implements [Object].
func (d *Deployment) Clone() Object { return Copy(d) }

// Selects implements [Claimant].
func (d *Deployment) Selects(set labels.Set) bool { return d.Spec.Selector.Matches(set) }

func (d *Deployment) replicas() int { return d.Spec.Replicas }

func (d *Deployment) sameSpec(old Object) bool { return d.Spec == As[*Deployment](old).Spec }

func (d *Deployment) takeSpec(built Object) { d.Spec = As[*Deployment](built).Spec }

func (d *Deployment) set(change spec.Change) {
	d.Spec = Copy(d.Spec)
	switch c := change.(type) {
	case spec.SetPaused:
		d.Spec.Paused = bool(c)
	case spec.SetStrategy:
		d.Spec.Strategy = spec.Strategy(c)
	case spec.SetMaxSurge:
		d.Spec.MaxSurge = intstr.IntOrString(c)
	case spec.SetMaxUnavailable:
		d.Spec.MaxUnavailable = intstr.IntOrString(c)
	case spec.SetRevisionHistoryLimit:
		d.Spec.HistoryLimit = int(c)
	default:
		d.Spec.apply(change)
	}
}

func (d *Deployment) describe() string {
	return fmt.Sprintf("replicas %d, image %s", d.Spec.Replicas, d.Spec.Template.Image)
}

func (d *Deployment) describeUpdate(old Object) string {
	if As[*Deployment](old).Status == d.Status {
		return ""
	}
	return d.Status.report(d.Key)
}
