package spec

import "example.com/simrun/scenarios/internal/spec"

// Workload is what the kinds that make pods have in common. A DaemonSet and a Job have no
// Replicas, and a StatefulSet's Placement goes by ordinal.
//
// Its fields:
//
//	Namespace       string
//	Name            string
//	Replicas        int
//	Selector        labels.Selector
//	Template        Template
//	MinReadySeconds int
//	Placement       []string
//	Manifest        Manifest
type Workload = spec.Workload

// ReplicaSet is a ReplicaSet or a ReplicationController.
//
// Its fields and methods:
//
//	Workload
//	Kind Kind
//	Ref() Ref
type ReplicaSet = spec.ReplicaSet

// Strategy is how a workload replaces its pods.
type Strategy = spec.Strategy

// The strategies. Recreate is a Deployment's, and OnDelete a StatefulSet's or a DaemonSet's.
const (
	RollingUpdate Strategy = spec.RollingUpdate
	Recreate      Strategy = spec.Recreate
	OnDelete      Strategy = spec.OnDelete
)

// Deployment rolls its pods from one template to the next.
//
// Its fields and methods:
//
//	Workload
//	Strategy                Strategy
//	MaxSurge                intstr.IntOrString
//	MaxUnavailable          intstr.IntOrString
//	Paused                  bool
//	RevisionHistoryLimit    int
//	// History holds the templates of earlier revisions, oldest first.
//	History                 []Template
//	// ProgressDeadlineSeconds is zero for Kubernetes' default.
//	ProgressDeadlineSeconds int
//	Ref() Ref
type Deployment = spec.Deployment

// DefaultProgressDeadlineSeconds is Kubernetes' default.
const DefaultProgressDeadlineSeconds = spec.DefaultProgressDeadlineSeconds

// StatefulSet keeps pods that are named by their ordinals.
//
// Its fields and methods:
//
//	Workload
//	// PodManagementPolicy is OrderedReady or Parallel.
//	PodManagementPolicy  appsv1.PodManagementPolicyType
//	// Strategy is RollingUpdate or OnDelete.
//	Strategy             Strategy
//	// Partition is how many of the first pods a rolling update leaves alone.
//	Partition            int
//	// MaxUnavailable is at least 1 or 1%.
//	MaxUnavailable       intstr.IntOrString
//	RevisionHistoryLimit int
//	// FirstOrdinal is spec.ordinals.start. Placement begins with that pod.
//	FirstOrdinal         int
//	// BareStrategy says that RollingUpdate was given with no rollingUpdate block.
//	BareStrategy         bool
//	Ref() Ref
type StatefulSet = spec.StatefulSet

// DaemonSet keeps a pod on each node that its template allows.
//
// Its fields and methods:
//
//	Workload
//	// Strategy is RollingUpdate or OnDelete.
//	Strategy             Strategy
//	// Exactly one of MaxSurge and MaxUnavailable is zero.
//	MaxSurge             intstr.IntOrString
//	MaxUnavailable       intstr.IntOrString
//	RevisionHistoryLimit int
//	Ref() Ref
type DaemonSet = spec.DaemonSet

// Job runs pods until enough of them have succeeded. Its template's restart policy is
// OnFailure or Never.
//
// Its fields and methods:
//
//	Workload
//	Parallelism           int
//	// Completions is nil for a work queue, which makes no more pods once one has succeeded.
//	Completions           *int
//	BackoffLimit          int
//	// ActiveDeadlineSeconds is zero for no deadline.
//	ActiveDeadlineSeconds int
//	// CompletionMode is NonIndexed, or Indexed if there are Completions.
//	CompletionMode        batchv1.CompletionMode
//	// PodReplacementPolicy is TerminatingOrFailed or Failed.
//	PodReplacementPolicy  batchv1.PodReplacementPolicy
//	Suspend               bool
//	PodFailurePolicy      *batchv1.PodFailurePolicy
//	Ref() Ref
type Job = spec.Job

// PodDisruptionBudget limits the evictions of the pods that it selects.
//
// Its fields and methods:
//
//	Namespace                  string
//	Name                       string
//	// Selector is never nil. An empty one selects every pod of the namespace.
//	Selector                   labels.Selector
//	// At most one of MinAvailable and MaxUnavailable is set.
//	MinAvailable               *intstr.IntOrString
//	MaxUnavailable             *intstr.IntOrString
//	// UnhealthyPodEvictionPolicy is IfHealthyBudget or AlwaysAllow.
//	UnhealthyPodEvictionPolicy policyv1.UnhealthyPodEvictionPolicyType
//	Manifest                   Manifest
//	Ref() Ref
type PodDisruptionBudget = spec.PodDisruptionBudget

// KindControllerRevision is that of the revisions that StatefulSets and DaemonSets keep. Only controllers make them.
const KindControllerRevision = spec.KindControllerRevision
