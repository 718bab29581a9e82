package cri

import (
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/node/source"
)

// Reason is a kubelet's ground for stopping or rejecting a pod.
type Reason string

// The reasons, each worded to follow "because".
const (
	Unknown     Reason = "it is not among the pods that the kubelet knows"
	Removed     Reason = "its source no longer lists it"
	Deleted     Reason = "it is being deleted"
	Outdated    Reason = "its spec has changed"
	Failed      Reason = "it has failed"
	Succeeded   Reason = "it has succeeded"
	OutOfCPU    Reason = "the node has too little CPU left"
	OutOfMemory Reason = "the node has too little memory left"
	OutOfPods   Reason = "the node has its full number of pods"
	PortTaken   Reason = "another pod has its host port"
	WrongLabels Reason = "the node does not match its selector"
)

// Ended is the reason for stopping a pod that is in a terminal phase.
func Ended(phase api.Phase) Reason {
	if phase == api.Succeeded {
		return Succeeded
	}
	return Failed
}

// Why is what a kubelet believed when it stopped or rejected a pod. It explains
// a finding and plays no part in judging one.
type Why struct {
	Reason Reason
	// Unheard is the sources missing from the view that the kubelet acted on.
	Unheard source.Set
}

func (w Why) String() string {
	if w.Unheard == 0 {
		return string(w.Reason)
	}
	return string(w.Reason) + " (its view has nothing from " + w.Unheard.String() + ")"
}

type killNote struct {
	pod *api.Key
	why Why
}

func (n killNote) String() string { return "kills " + n.pod.Path + " because " + string(n.why.Reason) }
