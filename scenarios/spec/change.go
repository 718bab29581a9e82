package spec

import "example.com/simrun/scenarios/internal/spec"

// Change is the new value of one field, in a [Set]. Its type says which field.
type Change = spec.Change

// SetImage changes a template's image.
// Its underlying type is string.
type SetImage = spec.SetImage

// SetCPU changes a template's request or a node's capacity, in thousandths of a core.
// Its underlying type is int64.
type SetCPU = spec.SetCPU

// SetMemory changes a template's request or a node's capacity, in bytes.
// Its underlying type is int64.
type SetMemory = spec.SetMemory

// SetHostPorts replaces a template's host ports with TCP ones on every address.
// Its underlying type is []int32.
type SetHostPorts = spec.SetHostPorts

// SetNodeSelector replaces a template's node selector.
// Its underlying type is labels.Set.
type SetNodeSelector = spec.SetNodeSelector

// SetGrace changes a template's grace period.
// Its underlying type is time.Duration.
type SetGrace = spec.SetGrace

// SetConfig changes the rest of a template.
// Its underlying type is string.
type SetConfig = spec.SetConfig

// SetLabels replaces the labels of a pod or a node.
// Its underlying type is labels.Set.
type SetLabels = spec.SetLabels

// SetTolerations replaces a template's tolerations.
// Its underlying type is []corev1.Toleration.
type SetTolerations = spec.SetTolerations

// SetReplicas scales a workload.
// Its underlying type is int.
type SetReplicas = spec.SetReplicas

// SetMinReadySeconds changes how long a workload's pods take to count as available.
// Its underlying type is int.
type SetMinReadySeconds = spec.SetMinReadySeconds

// SetPaused pauses or resumes a Deployment.
// Its underlying type is bool.
type SetPaused = spec.SetPaused

// SetStrategy changes how a workload replaces its pods.
// Its underlying type is Strategy.
type SetStrategy = spec.SetStrategy

// SetMaxSurge changes how far above its replicas a rollout may go.
//
// Its fields:
//
//	Type   intstr.Type
//	IntVal int32
//	StrVal string
type SetMaxSurge = spec.SetMaxSurge

// SetMaxUnavailable changes how far below its replicas a rollout may go. In a
// budget it takes the place of MinAvailable.
//
// Its fields:
//
//	Type   intstr.Type
//	IntVal int32
//	StrVal string
type SetMaxUnavailable = spec.SetMaxUnavailable

// SetRevisionHistoryLimit changes how many old revisions a workload keeps.
// Its underlying type is int.
type SetRevisionHistoryLimit = spec.SetRevisionHistoryLimit

// SetProgressDeadlineSeconds changes how long a Deployment's rollout may stand still.
// Its underlying type is int.
type SetProgressDeadlineSeconds = spec.SetProgressDeadlineSeconds

// SetPartition changes how many of a StatefulSet's first pods an update leaves alone.
// Its underlying type is int.
type SetPartition = spec.SetPartition

// SetFirstOrdinal changes the ordinal of a StatefulSet's first pod.
// Its underlying type is int.
type SetFirstOrdinal = spec.SetFirstOrdinal

// SetParallelism changes how many pods a Job runs at once.
// Its underlying type is int.
type SetParallelism = spec.SetParallelism

// SetCompletions changes an indexed Job's completions, which must then equal its parallelism.
// Its underlying type is int.
type SetCompletions = spec.SetCompletions

// SetBackoffLimit changes how many failures a Job bears.
// Its underlying type is int.
type SetBackoffLimit = spec.SetBackoffLimit

// SetActiveDeadlineSeconds changes how long a Job may be active.
// Its underlying type is int.
type SetActiveDeadlineSeconds = spec.SetActiveDeadlineSeconds

// SetPodReplacementPolicy changes when a Job replaces a terminating pod.
// Its underlying type is batchv1.PodReplacementPolicy.
type SetPodReplacementPolicy = spec.SetPodReplacementPolicy

// SetSuspend suspends or resumes a Job.
// Its underlying type is bool.
type SetSuspend = spec.SetSuspend

// SetMinAvailable changes a budget's MinAvailable, which takes the place of MaxUnavailable.
//
// Its fields:
//
//	Type   intstr.Type
//	IntVal int32
//	StrVal string
type SetMinAvailable = spec.SetMinAvailable

// SetBudgetSelector replaces a budget's selector.
//
// Its field:
//
//	Selector labels.Selector
type SetBudgetSelector = spec.SetBudgetSelector

// SetUnhealthyPodEvictionPolicy changes when a budget lets an unready pod go.
// Its underlying type is policyv1.UnhealthyPodEvictionPolicyType.
type SetUnhealthyPodEvictionPolicy = spec.SetUnhealthyPodEvictionPolicy

// SetPort changes a Service's port.
// Its underlying type is int32.
type SetPort = spec.SetPort

// SetType changes a Service's type.
// Its underlying type is ServiceType.
type SetType = spec.SetType

// SetSelector replaces a Service's selector.
// Its underlying type is labels.Set.
type SetSelector = spec.SetSelector

// SetPublishNotReadyAddresses changes whether all of a Service's endpoints count as ready.
// Its underlying type is bool.
type SetPublishNotReadyAddresses = spec.SetPublishNotReadyAddresses

// SetTaints replaces the user's own taints of a node.
// Its underlying type is []corev1.Taint.
type SetTaints = spec.SetTaints

// SetMaxPods changes how many pods fit on a node.
// Its underlying type is int.
type SetMaxPods = spec.SetMaxPods

// SetUnschedulable cordons or uncordons a node.
// Its underlying type is bool.
type SetUnschedulable = spec.SetUnschedulable

// SetFields is a JSON merge patch for an [Other], or for a StatefulSet, DaemonSet, Job or
// budget where manifests are kept.
// Its underlying type is []byte.
type SetFields = spec.SetFields
