package spec

import (
	"time"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// Change is the new value of one field, in a [Set]. Its type says which field.
type Change interface{ isChange() }

// Changes to a template. SetCPU and SetMemory also change a node's capacity.
// SetLabels replaces the labels of a pod or a node.
type (
	SetImage        string
	SetCPU          int64 // thousandths of a core
	SetMemory       int64
	SetHostPorts    []int32
	SetNodeSelector labels.Set
	SetGrace        time.Duration
	SetConfig       string
	SetLabels       labels.Set
)

// Changes to a workload.
type (
	SetReplicas             int
	SetMinReadySeconds      int
	SetPaused               bool
	SetStrategy             Strategy
	SetMaxSurge             intstr.IntOrString
	SetMaxUnavailable       intstr.IntOrString
	SetRevisionHistoryLimit int
)

// Changes to a Service or a node.
type (
	SetPort          int32
	SetType          ServiceType
	SetMaxPods       int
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
