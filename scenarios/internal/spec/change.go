package spec

import (
	"time"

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
)

type (
	// SetReplicas scales a workload.
	SetReplicas int
	// SetMinReadySeconds changes how long a workload's pods take to count as available.
	SetMinReadySeconds int
	// SetPaused pauses or resumes a Deployment.
	SetPaused bool
	// SetStrategy changes how a Deployment replaces its pods.
	SetStrategy Strategy
	// SetMaxSurge changes how far above its replicas a rollout may go.
	SetMaxSurge intstr.IntOrString
	// SetMaxUnavailable changes how far below its replicas a rollout may go.
	SetMaxUnavailable intstr.IntOrString
	// SetRevisionHistoryLimit changes how many old ReplicaSets a Deployment keeps.
	SetRevisionHistoryLimit int
)

type (
	// SetPort changes a Service's port.
	SetPort int32
	// SetType changes a Service's type.
	SetType ServiceType
	// SetMaxPods changes how many pods fit on a node.
	SetMaxPods int
	// SetUnschedulable cordons or uncordons a node.
	SetUnschedulable bool
)

// SetFields is a JSON merge patch for an [Other].
type SetFields []byte

func (SetImage) isChange()                {}
func (SetCPU) isChange()                  {}
func (SetMemory) isChange()               {}
func (SetHostPorts) isChange()            {}
func (SetNodeSelector) isChange()         {}
func (SetGrace) isChange()                {}
func (SetConfig) isChange()               {}
func (SetLabels) isChange()               {}
func (SetReplicas) isChange()             {}
func (SetMinReadySeconds) isChange()      {}
func (SetPaused) isChange()               {}
func (SetStrategy) isChange()             {}
func (SetMaxSurge) isChange()             {}
func (SetMaxUnavailable) isChange()       {}
func (SetRevisionHistoryLimit) isChange() {}
func (SetPort) isChange()                 {}
func (SetType) isChange()                 {}
func (SetMaxPods) isChange()              {}
func (SetUnschedulable) isChange()        {}
func (SetFields) isChange()               {}
