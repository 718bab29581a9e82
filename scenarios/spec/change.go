package spec

import (
	"example.com/simrun/scenarios/internal/spec"
)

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

// SetReplicas scales a workload.
// Its underlying type is int.
type SetReplicas = spec.SetReplicas

// SetMinReadySeconds changes how long a workload's pods take to count as available.
// Its underlying type is int.
type SetMinReadySeconds = spec.SetMinReadySeconds

// SetPaused pauses or resumes a Deployment.
// Its underlying type is bool.
type SetPaused = spec.SetPaused

// SetStrategy changes how a Deployment replaces its pods.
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

// SetMaxUnavailable changes how far below its replicas a rollout may go.
//
// Its fields:
//
//	Type   intstr.Type
//	IntVal int32
//	StrVal string
type SetMaxUnavailable = spec.SetMaxUnavailable

// SetRevisionHistoryLimit changes how many old ReplicaSets a Deployment keeps.
// Its underlying type is int.
type SetRevisionHistoryLimit = spec.SetRevisionHistoryLimit

// SetPort changes a Service's port.
// Its underlying type is int32.
type SetPort = spec.SetPort

// SetType changes a Service's type.
// Its underlying type is ServiceType.
type SetType = spec.SetType

// SetMaxPods changes how many pods fit on a node.
// Its underlying type is int.
type SetMaxPods = spec.SetMaxPods

// SetUnschedulable cordons or uncordons a node.
// Its underlying type is bool.
type SetUnschedulable = spec.SetUnschedulable

// SetFields is a JSON merge patch for an [Other].
// Its underlying type is []byte.
type SetFields = spec.SetFields
