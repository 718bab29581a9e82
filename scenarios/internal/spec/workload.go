package spec

import (
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// Workload is what the kinds that make pods have in common.
type Workload struct {
	Namespace, Name string
	// Replicas is zero in a DaemonSet and in a Job.
	Replicas int
	// Selector matches Template.Labels. A Job's is instead for the label with the Job's name,
	// which the API server adds.
	Selector        labels.Selector
	Template        Template
	MinReadySeconds int
	// Placement names the nodes of the first pods at the start. The rest are
	// spread. A StatefulSet's goes by ordinal, and a DaemonSet has none.
	Placement []string
	Manifest  Manifest
}

func (w Workload) workload() Workload { return w }
func (w Workload) kept() Manifest     { return w.Manifest }

// WorkloadOf is the Workload that an object embeds, if it embeds one.
func WorkloadOf(object Object) (Workload, bool) {
	o, ok := object.(interface{ workload() Workload })
	if !ok {
		return Workload{}, false
	}
	return o.workload(), true
}

// ReplicaSet is a ReplicaSet or a ReplicationController.
type ReplicaSet struct {
	Workload
	Kind Kind // KindReplicaSet or KindReplicationController
}

// Ref implements [Object].
func (r ReplicaSet) Ref() Ref { return Ref{r.Kind, r.Namespace, r.Name} }

func (r ReplicaSet) keeping(m Manifest) Object {
	r.Manifest = m
	return r
}

// Strategy is how a workload replaces its pods.
type Strategy string

// The strategies. Recreate is a Deployment's, and OnDelete a StatefulSet's or a DaemonSet's.
const (
	RollingUpdate Strategy = "RollingUpdate"
	Recreate      Strategy = "Recreate"
	OnDelete      Strategy = "OnDelete"
)

// Deployment rolls its pods from one template to the next.
type Deployment struct {
	Workload
	Strategy                 Strategy
	MaxSurge, MaxUnavailable intstr.IntOrString
	Paused                   bool
	RevisionHistoryLimit     int
	// History holds the templates of earlier revisions, oldest first.
	History []Template
	// ProgressDeadlineSeconds is zero for Kubernetes' default.
	ProgressDeadlineSeconds int
}

// DefaultProgressDeadlineSeconds is Kubernetes' default.
const DefaultProgressDeadlineSeconds = 600

// Ref implements [Object].
func (d Deployment) Ref() Ref { return Ref{KindDeployment, d.Namespace, d.Name} }

func (d Deployment) keeping(m Manifest) Object {
	d.Manifest = m
	return d
}

// StatefulSet keeps pods that are named by their ordinals.
type StatefulSet struct {
	Workload
	// PodManagementPolicy is OrderedReady or Parallel.
	PodManagementPolicy appsv1.PodManagementPolicyType
	// Strategy is RollingUpdate or OnDelete.
	Strategy Strategy
	// Partition is how many of the first pods a rolling update leaves alone.
	Partition int
	// MaxUnavailable is at least 1 or 1%.
	MaxUnavailable       intstr.IntOrString
	RevisionHistoryLimit int
	// FirstOrdinal is spec.ordinals.start. Placement begins with that pod.
	FirstOrdinal int
	// BareStrategy says that RollingUpdate was given with no rollingUpdate block, so that Partition and
	// MaxUnavailable have their defaults. The controller then remakes the pods that are not yet updated from the old revision.
	BareStrategy bool
}

// Ref implements [Object].
func (s StatefulSet) Ref() Ref { return Ref{KindStatefulSet, s.Namespace, s.Name} }

func (s StatefulSet) keeping(m Manifest) Object {
	s.Manifest = m
	return s
}

// DaemonSet keeps a pod on each node that its template allows.
type DaemonSet struct {
	Workload
	// Strategy is RollingUpdate or OnDelete.
	Strategy Strategy
	// Exactly one of MaxSurge and MaxUnavailable is zero.
	MaxSurge, MaxUnavailable intstr.IntOrString
	RevisionHistoryLimit     int
}

// Ref implements [Object].
func (d DaemonSet) Ref() Ref { return Ref{KindDaemonSet, d.Namespace, d.Name} }

func (d DaemonSet) keeping(m Manifest) Object {
	d.Manifest = m
	return d
}

// DefaultBackoffLimit is Kubernetes' default.
const DefaultBackoffLimit = 6

// Job runs pods until enough of them have succeeded. Its template's restart policy is
// OnFailure or Never.
type Job struct {
	Workload
	Parallelism int
	// Completions is nil for a work queue, which makes no more pods once one has succeeded.
	Completions  *int
	BackoffLimit int
	// ActiveDeadlineSeconds is zero for no deadline.
	ActiveDeadlineSeconds int
	// CompletionMode is NonIndexed, or Indexed if there are Completions.
	CompletionMode batchv1.CompletionMode
	// PodReplacementPolicy is TerminatingOrFailed or Failed.
	PodReplacementPolicy batchv1.PodReplacementPolicy
	Suspend              bool
	// PodFailurePolicy may be nil. It needs the restart policy Never and the replacement policy Failed.
	PodFailurePolicy *batchv1.PodFailurePolicy
}

// Ref implements [Object].
func (j Job) Ref() Ref { return Ref{KindJob, j.Namespace, j.Name} }

func (j Job) keeping(m Manifest) Object {
	j.Manifest = m
	return j
}
