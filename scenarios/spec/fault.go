package spec

import (
	"example.com/simrun/scenarios/internal/format"
	"example.com/simrun/scenarios/internal/spec"
)

// Disruption is a fault that holds on its targets for a time.
//
// Its fields and methods:
//
//	Kind   Verb
//	Target Pattern
//	For    time.Duration
//	Verb() Verb
type Disruption = spec.Disruption

// RequestVerb is a kind of API request.
type RequestVerb = spec.RequestVerb

// The verbs that a [Fail] can match. Update also matches a patch.
const (
	RequestGet    RequestVerb = spec.RequestGet
	RequestList   RequestVerb = spec.RequestList
	RequestWatch  RequestVerb = spec.RequestWatch
	RequestCreate RequestVerb = spec.RequestCreate
	RequestUpdate RequestVerb = spec.RequestUpdate
	RequestPatch  RequestVerb = spec.RequestPatch
	RequestDelete RequestVerb = spec.RequestDelete
)

// Fail makes a process's next Count matching requests return an error.
//
// Its fields and methods:
//
//	Process  Pattern
//	Request  RequestVerb
//	Resource Resource
//	Count    int
//	Applied  bool
//	Verb() Verb
type Fail = spec.Fail

// Crash makes pods' containers exit.
//
// Its fields and methods:
//
//	Pods Selection
//	Verb() Verb
type Crash = spec.Crash

// WatchEvent is a type of watch event.
type WatchEvent = spec.WatchEvent

// The types of watch event.
const (
	Added   WatchEvent = spec.Added
	Updated WatchEvent = spec.Updated
	Deleted WatchEvent = spec.Deleted
)

// Drop makes a feed's next Count matching watch events vanish.
//
// Its fields and methods:
//
//	Feed  Pattern
//	Event WatchEvent
//	Count int
//	Verb() Verb
type Drop = spec.Drop

// Stale serves a feed's first list, and the watch after it, from a replica that
// is By behind.
//
// Its fields and methods:
//
//	Feed Pattern
//	By   time.Duration
//	For  time.Duration
//	Verb() Verb
type Stale = spec.Stale

// Corrupt makes a static pod's manifest unparsable for a time.
//
// Its fields and methods:
//
//	Pod Ref
//	For time.Duration
//	Verb() Verb
type Corrupt = spec.Corrupt

// ProbeKind names one of a container's three probes.
type ProbeKind = spec.ProbeKind

// The kinds of probe.
const (
	ReadinessProbe ProbeKind = spec.ReadinessProbe
	LivenessProbe  ProbeKind = spec.LivenessProbe
	StartupProbe   ProbeKind = spec.StartupProbe
)

// Unhealthy makes one probe of pods fail for a time.
//
// Its fields and methods:
//
//	Pods  Selection
//	Probe ProbeKind
//	For   time.Duration
//	Verb() Verb
type Unhealthy = spec.Unhealthy

// Faults lists the verbs of faults.
func Faults() []Verb { return format.Faults() }

// ParseFault reads the verb of one of the [Faults], in any letter case.
func ParseFault(text string) (Verb, error) { return format.ParseFault(text) }
