package spec

import (
	"slices"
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
)

// Faults lists the verbs of faults.
func Faults() []Verb { return verbsOf(faultForms) }

// ParseFault reads the verb of one of the [Faults], in any letter case.
func ParseFault(text string) (Verb, error) { return parseKeyword("fault", text, Faults()) }

// Disruption is a fault that holds on its targets for a time.
type Disruption struct {
	// Kind is VerbRestart, VerbDelay, VerbDisconnect, VerbPause or VerbOutage.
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

// faultForms has one row for each fault.
var faultForms = []verbForm{
	disruption(VerbRestart, "Stops a process, which loses its memory", processTarget, forField),
	disruption(VerbDelay, "Holds back all that a feed brings", feedTarget, forField.needed()),
	disruption(VerbDisconnect, "Breaks a feed, which must then list again", feedTarget, forField.needed()),
	disruption(VerbPause, "Keeps a process, worker or feed from taking a step", processTarget|workerTarget|feedTarget, forField.needed()),
	disruption(VerbOutage, "Takes the API server down", serverTarget, forField.needed()),
	{
		verb: VerbFail, help: "Makes a process's next requests fail", read: readPattern, targets: processTarget,
		parameters: table[stepForm]{
			bind("verb", "The kind of request", keywordValue("request verb",
				RequestGet, RequestList, RequestWatch, RequestCreate, RequestUpdate, RequestPatch, RequestDelete),
				func(s *stepForm) *RequestVerb { return &s.request }),
			nameOf("resource", "The resource that is asked for", (*reader).readResource, func(r Resource) string { return flowText(string(r)) },
				func(s *stepForm) *Resource { return &s.resource }),
			countField,
			bind("applied", "Lets the requests take effect all the same", boolValue, func(s *stepForm) *bool { return &s.applied }),
		},
		meaning: means(
			func(s *stepForm) Fail { return Fail{s.pattern, s.request, s.resource, s.count, s.applied} },
			func(a Fail, s *stepForm) {
				s.pattern, s.request, s.resource, s.count, s.applied = a.Process, a.Request, a.Resource, a.Count, a.Applied
			}),
	},
	{
		verb: VerbCrash, help: "Makes a pod's containers exit", read: refTo(KindPod), parameters: picking,
		meaning: means(
			func(s *stepForm) Crash { return Crash{s.selection()} },
			func(a Crash, s *stepForm) { s.selects(a.Pods) }),
	},
	{
		verb: VerbDrop, help: "Makes a feed's next watch events vanish", read: readPattern, targets: feedTarget,
		parameters: table[stepForm]{
			bind("event", "The type of watch event", keywordValue("watch event", Added, Updated, Deleted), func(s *stepForm) *WatchEvent { return &s.event }),
			countField,
		},
		meaning: means(
			func(s *stepForm) Drop { return Drop{s.pattern, s.event, s.count} },
			func(a Drop, s *stepForm) { s.pattern, s.event, s.count = a.Feed, a.Event, a.Count }),
	},
	{
		verb: VerbStale, help: "Serves a feed's first list from a lagging replica", read: readPattern, targets: feedTarget,
		parameters: table[stepForm]{
			bind("by", "How far the replica is behind", durationValue, func(s *stepForm) *time.Duration { return &s.by }).needed(),
			forField.needed(),
		},
		meaning: means(
			func(s *stepForm) Stale { return Stale{s.pattern, s.by, s.lasts} },
			func(a Stale, s *stepForm) { s.pattern, s.by, s.lasts = a.Feed, a.By, a.For }),
	},
	{
		verb: VerbCorrupt, help: "Makes a static pod's manifest unparsable", read: refTo(KindPod),
		parameters: table[stepForm]{forField.needed()}, check: (*resolver).checkStatic,
		meaning: means(
			func(s *stepForm) Corrupt { return Corrupt{s.ref, s.lasts} },
			func(a Corrupt, s *stepForm) { s.ref, s.lasts = a.Pod, a.For }),
	},
}

// disruption is the row of a fault whose action is a [Disruption].
func disruption(verb Verb, help string, targets targetClass, lasts field[stepForm]) verbForm {
	return verbForm{
		verb: verb, help: help, read: readPattern, targets: targets, parameters: table[stepForm]{lasts},
		meaning: means(
			func(s *stepForm) Disruption { return Disruption{verb, s.pattern, s.lasts} },
			func(a Disruption, s *stepForm) { s.pattern, s.lasts = a.Target, a.For }),
	}
}

func (x *resolver) checkStatic(s *stepForm) {
	definitions := x.known[s.ref.String()]
	static := func(o Object) bool {
		pod, _ := o.(Pod)
		return pod.Source != SourceAPI
	}
	if len(definitions) > 0 && !slices.ContainsFunc(definitions, static) {
		x.fail(s.at.at(string(s.verb)), "corrupt takes a static pod, and %s comes from the API", s.ref)
	}
}
