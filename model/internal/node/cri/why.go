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
	Tainted     Reason = "the node has a taint that it does not tolerate"
	Refused     Reason = "it fails a check at admission"
	Sandboxed   Reason = "its sandbox is to be shut or replaced"
	Unhealthy   Reason = "it has failed a probe"
	Preempted   Reason = "a critical pod needs its room"
	Overdue     Reason = "it has run past its deadline"
)

// Ended is the reason for stopping a pod that is in a terminal phase.
func Ended(phase api.Phase) Reason {
	if phase == api.Succeeded {
		return Succeeded
	}
	return Failed
}

// Why is what a kubelet believed when it stopped or rejected a pod. It explains
// a finding. A claim of Unhealthy, Preempted or Overdue is also checked against the truth.
type Why struct {
	Reason Reason
	// Unheard is the sources missing from the view that the kubelet acted on.
	Unheard source.Set
	// Decision is nil for a modelled kubelet.
	Decision *Decision
}

// Decision is where Kubernetes' own code turned against a pod.
type Decision struct {
	// Site is the function, with its file and line.
	Site string
	// Heard says what the sync loop had last taken from each source.
	Heard string
}

func (w Why) String() string {
	text := string(w.Reason)
	if w.Unheard != 0 {
		text += " (its view has nothing from " + w.Unheard.String() + ")"
	}
	if d := w.Decision; d != nil {
		text += "; decided in " + d.Site + ", having last heard " + d.Heard
	}
	return text
}

// Because is the reason as the end of an event's note, with the site if there is one.
func (w Why) Because() string {
	if w.Decision == nil {
		return " because " + string(w.Reason)
	}
	return " because " + string(w.Reason) + ", in " + w.Decision.Site
}

type killNote struct {
	pod *api.Key
	why Why
}

func (n killNote) String() string { return "kills " + n.pod.Path + n.why.Because() }
