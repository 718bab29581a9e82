package spec

import (
	"time"
)

// The verbs of faults.
const (
	VerbRestart    Verb = "restart"
	VerbDelay      Verb = "delay"
	VerbDisconnect Verb = "disconnect"
	VerbPause      Verb = "pause"
	VerbOutage     Verb = "outage"
	VerbFail       Verb = "fail"
	VerbCrash      Verb = "crash"
	VerbDrop       Verb = "drop"
	VerbStale      Verb = "stale"
	VerbCorrupt    Verb = "corrupt"
	VerbUnhealthy  Verb = "unhealthy"
	VerbPartition  Verb = "partition"
	VerbReboot     Verb = "reboot"
)

// Disruption is a fault that holds on its targets for a time.
type Disruption struct {
	// Kind is VerbRestart, VerbDelay, VerbDisconnect, VerbPause or VerbOutage; or, with a
	// Target such as node/NAME, VerbPartition or VerbReboot.
	Kind   Verb
	Target Pattern
	For    time.Duration
}

// RequestVerb is a kind of API request.
type RequestVerb string

// The verbs that a [Fail] can match. Update also matches a patch.
const (
	RequestGet    RequestVerb = "get"
	RequestList   RequestVerb = "list"
	RequestWatch  RequestVerb = "watch"
	RequestCreate RequestVerb = "create"
	RequestUpdate RequestVerb = "update"
	RequestPatch  RequestVerb = "patch"
	RequestDelete RequestVerb = "delete"
)

// Fail makes a process's next Count matching requests return an error.
type Fail struct {
	Process Pattern
	// Request and Resource match everything when empty.
	Request  RequestVerb
	Resource Resource
	Count    int
	// Applied lets the requests take effect all the same.
	Applied bool
}

// Crash makes pods' containers exit.
type Crash struct{ Pods Selection }

// WatchEvent is a type of watch event.
type WatchEvent string

// The types of watch event.
const (
	Added   WatchEvent = "added"
	Updated WatchEvent = "updated"
	Deleted WatchEvent = "deleted"
)

// Drop makes a feed's next Count matching watch events vanish.
type Drop struct {
	Feed  Pattern
	Event WatchEvent
	Count int
}

// Stale serves a feed's first list, and the watch after it, from a replica that
// is By behind.
type Stale struct {
	Feed    Pattern
	By, For time.Duration
}

// Corrupt makes a static pod's manifest unparsable for a time.
type Corrupt struct {
	Pod Ref
	For time.Duration
}

// ProbeKind names one of a container's three probes.
type ProbeKind string

// The kinds of probe.
const (
	ReadinessProbe ProbeKind = "readiness"
	LivenessProbe  ProbeKind = "liveness"
	StartupProbe   ProbeKind = "startup"
)

// Unhealthy makes one probe of pods fail for a time.
type Unhealthy struct {
	Pods  Selection
	Probe ProbeKind
	For   time.Duration
}

// Verb implements [Action].
func (d Disruption) Verb() Verb { return d.Kind }

// Verb implements [Action].
func (Fail) Verb() Verb { return VerbFail }

// Verb implements [Action].
func (Crash) Verb() Verb { return VerbCrash }

// Verb implements [Action].
func (Drop) Verb() Verb { return VerbDrop }

// Verb implements [Action].
func (Stale) Verb() Verb { return VerbStale }

// Verb implements [Action].
func (Corrupt) Verb() Verb { return VerbCorrupt }

// Verb implements [Action].
func (Unhealthy) Verb() Verb { return VerbUnhealthy }
