package api

import (
	"cmp"
	"fmt"
	"math"
	"time"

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
	// ProgressDeadline is never zero. It is [NoProgressDeadline] if there is none.
	ProgressDeadline time.Duration
}

// NoProgressDeadline is the value by which upstream says that there is no deadline.
const NoProgressDeadline = math.MaxInt32 * time.Second

// DeploymentStatus sums up a Deployment's ReplicaSets.
type DeploymentStatus struct {
	ReplicaStatus
	Updated, Revision, Collisions int
	// Unavailable and Progress stay zero unless the setting deploymentConditions is on.
	Unavailable int
	Progress    Progress
}

// Progress is a Deployment's Progressing condition. Its Reason is empty if there is none.
type Progress struct {
	Reason ProgressReason
	// Updated is its lastUpdateTime, from which the deadline runs.
	Updated time.Duration
}

// ProgressReason is the reason of a Progressing condition, which implies its status.
type ProgressReason string

// The condition is False for the last two, Unknown for the two before them, and otherwise True.
const (
	NewReplicaSetCreated     ProgressReason = "NewReplicaSetCreated"
	FoundNewReplicaSet       ProgressReason = "FoundNewReplicaSet"
	ReplicaSetUpdated        ProgressReason = "ReplicaSetUpdated"
	NewReplicaSetAvailable   ProgressReason = "NewReplicaSetAvailable"
	DeploymentPaused         ProgressReason = "DeploymentPaused"
	DeploymentResumed        ProgressReason = "DeploymentResumed"
	ReplicaSetCreateError    ProgressReason = "ReplicaSetCreateError"
	ProgressDeadlineExceeded ProgressReason = "ProgressDeadlineExceeded"
)

func progressDeadline(seconds int) time.Duration {
	return time.Duration(cmp.Or(seconds, spec.DefaultProgressDeadlineSeconds)) * time.Second
}

func buildDeployment(m Meta, declared spec.Object) Object {
	d := declared.(spec.Deployment)
	m.Labels, m.Original = d.Template.Labels, d.Manifest
	return &Deployment{Meta: m, Spec: &DeploymentSpec{
		Replicated: replicated(d.Workload), Strategy: d.Strategy, Paused: d.Paused,
		MaxSurge: d.MaxSurge, MaxUnavailable: d.MaxUnavailable, HistoryLimit: d.RevisionHistoryLimit,
		ProgressDeadline: progressDeadline(d.ProgressDeadlineSeconds),
	}}
}

// Clone implements [Object].
func (d *Deployment) Clone() Object { return Copy(d) }

// Selects implements [Claimant].
func (d *Deployment) Selects(set labels.Set) bool { return d.Spec.Selector.Matches(set) }

func (d *Deployment) replicas() int { return d.Spec.Replicas }

func (d *Deployment) sameSpec(old Object) bool { return same(d.Spec, As[*Deployment](old).Spec) }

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
	case spec.SetProgressDeadlineSeconds:
		d.Spec.ProgressDeadline = progressDeadline(int(c))
	default:
		d.Spec.apply(change)
	}
}

func (d *Deployment) describe() string {
	return fmt.Sprintf("replicas %d, image %s", d.Spec.Replicas, d.Spec.Template.Image)
}

func (d *Deployment) describeUpdate(old Object) string {
	switch was := As[*Deployment](old).Status; {
	case was == d.Status:
		return ""
	case was.Progress != d.Status.Progress && d.Status.Progress.Reason == ProgressDeadlineExceeded:
		return "reports that " + d.Key.Path + " has exceeded its progress deadline"
	}
	return d.Status.report(d.Key)
}
