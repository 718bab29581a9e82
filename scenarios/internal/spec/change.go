package spec

import (
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// Change is the new value of one field, in a [Set]. Its type says which field.
type Change interface{ isChange() }

type (
	// SetImage changes a template's image.
	SetImage string
	// SetCPU changes a template's request or a node's capacity, in thousandths of a core.
	SetCPU int64
	// SetMemory changes a template's request or a node's capacity, in bytes.
	SetMemory int64
	// SetHostPorts replaces a template's host ports with TCP ones on every address.
	SetHostPorts []int32
	// SetNodeSelector replaces a template's node selector.
	SetNodeSelector labels.Set
	// SetGrace changes a template's grace period.
	SetGrace time.Duration
	// SetConfig changes the rest of a template.
	SetConfig string
	// SetLabels replaces the labels of a pod or a node.
	SetLabels labels.Set
	// SetTolerations replaces a template's tolerations.
	SetTolerations []corev1.Toleration
)

type (
	// SetReplicas scales a workload.
	SetReplicas int
	// SetMinReadySeconds changes how long a workload's pods take to count as available.
	SetMinReadySeconds int
	// SetPaused pauses or resumes a Deployment.
	SetPaused bool
	// SetStrategy changes how a workload replaces its pods.
	SetStrategy Strategy
	// SetMaxSurge changes how far above its replicas a rollout may go.
	SetMaxSurge intstr.IntOrString
	// SetMaxUnavailable changes how far below its replicas a rollout may go. In a
	// budget it takes the place of MinAvailable.
	SetMaxUnavailable intstr.IntOrString
	// SetRevisionHistoryLimit changes how many old revisions a workload keeps.
	SetRevisionHistoryLimit int
	// SetProgressDeadlineSeconds changes how long a Deployment's rollout may stand still.
	SetProgressDeadlineSeconds int
	// SetPartition changes how many of a StatefulSet's first pods an update leaves alone.
	SetPartition int
	// SetFirstOrdinal changes the ordinal of a StatefulSet's first pod.
	SetFirstOrdinal int
)

type (
	// SetParallelism changes how many pods a Job runs at once.
	SetParallelism int
	// SetCompletions changes an indexed Job's completions, which must then equal its parallelism.
	SetCompletions int
	// SetBackoffLimit changes how many failures a Job bears.
	SetBackoffLimit int
	// SetActiveDeadlineSeconds changes how long a Job may be active.
	SetActiveDeadlineSeconds int
	// SetPodReplacementPolicy changes when a Job replaces a terminating pod.
	SetPodReplacementPolicy batchv1.PodReplacementPolicy
	// SetSuspend suspends or resumes a Job.
	SetSuspend bool
)

type (
	// SetMinAvailable changes a budget's MinAvailable, which takes the place of MaxUnavailable.
	SetMinAvailable intstr.IntOrString
	// SetBudgetSelector replaces a budget's selector.
	SetBudgetSelector struct{ Selector labels.Selector }
	// SetUnhealthyPodEvictionPolicy changes when a budget lets an unready pod go.
	SetUnhealthyPodEvictionPolicy policyv1.UnhealthyPodEvictionPolicyType
)

type (
	// SetPort changes a Service's port.
	SetPort int32
	// SetType changes a Service's type.
	SetType ServiceType
	// SetSelector replaces a Service's selector.
	SetSelector labels.Set
	// SetPublishNotReadyAddresses changes whether all of a Service's endpoints count as ready.
	SetPublishNotReadyAddresses bool
	// SetTaints replaces the user's own taints of a node.
	SetTaints []corev1.Taint
	// SetMaxPods changes how many pods fit on a node.
	SetMaxPods int
	// SetUnschedulable cordons or uncordons a node.
	SetUnschedulable bool
)

// SetFields is a JSON merge patch for an [Other], or for a StatefulSet, DaemonSet, Job or
// budget where manifests are kept.
type SetFields []byte

func (SetImage) isChange()                      {}
func (SetCPU) isChange()                        {}
func (SetMemory) isChange()                     {}
func (SetHostPorts) isChange()                  {}
func (SetNodeSelector) isChange()               {}
func (SetGrace) isChange()                      {}
func (SetConfig) isChange()                     {}
func (SetLabels) isChange()                     {}
func (SetReplicas) isChange()                   {}
func (SetMinReadySeconds) isChange()            {}
func (SetPaused) isChange()                     {}
func (SetStrategy) isChange()                   {}
func (SetMaxSurge) isChange()                   {}
func (SetMaxUnavailable) isChange()             {}
func (SetRevisionHistoryLimit) isChange()       {}
func (SetPort) isChange()                       {}
func (SetType) isChange()                       {}
func (SetMaxPods) isChange()                    {}
func (SetUnschedulable) isChange()              {}
func (SetFields) isChange()                     {}
func (SetTolerations) isChange()                {}
func (SetProgressDeadlineSeconds) isChange()    {}
func (SetPartition) isChange()                  {}
func (SetFirstOrdinal) isChange()               {}
func (SetParallelism) isChange()                {}
func (SetCompletions) isChange()                {}
func (SetBackoffLimit) isChange()               {}
func (SetActiveDeadlineSeconds) isChange()      {}
func (SetPodReplacementPolicy) isChange()       {}
func (SetSuspend) isChange()                    {}
func (SetMinAvailable) isChange()               {}
func (SetBudgetSelector) isChange()             {}
func (SetUnhealthyPodEvictionPolicy) isChange() {}
func (SetSelector) isChange()                   {}
func (SetPublishNotReadyAddresses) isChange()   {}
func (SetTaints) isChange()                     {}
