package format

import (
	"cmp"
	"slices"
	"time"

	"example.com/simrun/scenarios/internal/codec"
	"example.com/simrun/scenarios/internal/phrase"
	"example.com/simrun/scenarios/internal/spec"
)

// Faults lists the verbs of faults.
func Faults() []spec.Verb { return verbsOf(faultForms) }

// ParseFault reads the verb of one of the [Faults], in any letter case.
func ParseFault(text string) (spec.Verb, error) { return phrase.ParseKeyword("fault", text, Faults()) }

// faultForms has one row for each fault.
var faultForms = []verbForm{
	disruption(spec.VerbRestart, "Stops a process, which loses its memory", processTarget|serverTarget, forField),
	disruption(spec.VerbDelay, "Holds back all that a feed brings", feedTarget, forField.Needed()),
	disruption(spec.VerbDisconnect, "Breaks a feed, which must then list again", feedTarget, forField.Needed()),
	disruption(spec.VerbPause, "Keeps a process, worker or feed from taking a step", processTarget|workerTarget|feedTarget, forField.Needed()),
	disruption(spec.VerbOutage, "Takes the API server down", serverTarget, forField.Needed()),
	{
		verb: spec.VerbFail, help: "Makes a process's next requests fail", read: readPattern, targets: processTarget,
		parameters: codec.Table[stepForm]{
			codec.Bind("verb", "The kind of request", codec.Keyword("request verb",
				spec.RequestGet, spec.RequestList, spec.RequestWatch, spec.RequestCreate, spec.RequestUpdate, spec.RequestPatch, spec.RequestDelete),
				func(s *stepForm) *spec.RequestVerb { return &s.request }),
			nameOf("resource", "The resource that is asked for", (*reader).readResource, func(r spec.Resource) string { return codec.FlowText(string(r)) },
				func(s *stepForm) *spec.Resource { return &s.resource }),
			countField,
			codec.Bind("applied", "Lets the requests take effect all the same", codec.Bool, func(s *stepForm) *bool { return &s.applied }),
		},
		meaning: means(
			func(s *stepForm) spec.Fail {
				return spec.Fail{Process: s.pattern, Request: s.request, Resource: s.resource, Count: s.count, Applied: s.applied}
			},
			func(a spec.Fail, s *stepForm) {
				s.pattern, s.request, s.resource, s.count, s.applied = a.Process, a.Request, a.Resource, a.Count, a.Applied
			}),
	},
	{
		verb: spec.VerbCrash, help: "Makes a pod's containers exit", read: refTo(spec.KindPod), parameters: picking,
		meaning: means(
			func(s *stepForm) spec.Crash { return spec.Crash{Pods: s.selection()} },
			func(a spec.Crash, s *stepForm) { s.selects(a.Pods) }),
	},
	{
		verb: spec.VerbDrop, help: "Makes a feed's next watch events vanish", read: readPattern, targets: feedTarget,
		parameters: codec.Table[stepForm]{
			codec.Bind("event", "The type of watch event", codec.Keyword("watch event", spec.Added, spec.Updated, spec.Deleted),
				func(s *stepForm) *spec.WatchEvent { return &s.event }),
			countField,
		},
		meaning: means(
			func(s *stepForm) spec.Drop { return spec.Drop{Feed: s.pattern, Event: s.event, Count: s.count} },
			func(a spec.Drop, s *stepForm) { s.pattern, s.event, s.count = a.Feed, a.Event, a.Count }),
	},
	{
		verb: spec.VerbStale, help: "Serves a feed's first list from a lagging replica", read: readPattern, targets: feedTarget,
		parameters: codec.Table[stepForm]{
			codec.Bind("by", "How far the replica is behind", codec.Duration, func(s *stepForm) *time.Duration { return &s.by }).Needed(),
			forField.Needed(),
		},
		meaning: means(
			func(s *stepForm) spec.Stale { return spec.Stale{Feed: s.pattern, By: s.by, For: s.lasts} },
			func(a spec.Stale, s *stepForm) { s.pattern, s.by, s.lasts = a.Feed, a.By, a.For }),
	},
	{
		verb: spec.VerbCorrupt, help: "Makes a static pod's manifest unparsable", read: refTo(spec.KindPod),
		parameters: codec.Table[stepForm]{forField.Needed()}, check: (*resolver).checkStatic,
		meaning: means(
			func(s *stepForm) spec.Corrupt { return spec.Corrupt{Pod: s.ref, For: s.lasts} },
			func(a spec.Corrupt, s *stepForm) { s.ref, s.lasts = a.Pod, a.For }),
	},
	{
		verb: spec.VerbUnhealthy, help: "Makes one probe of a pod fail", read: refTo(spec.KindPod), mayBeField: true,
		parameters: slices.Concat(picking, codec.Table[stepForm]{
			codec.Bind("probe", "The probe that fails", codec.Keyword("probe", spec.ReadinessProbe, spec.LivenessProbe, spec.StartupProbe),
				func(s *stepForm) *spec.ProbeKind { return &s.probe }),
			forField.Needed(),
		}),
		meaning: means(
			func(s *stepForm) spec.Unhealthy {
				return spec.Unhealthy{Pods: s.selection(), Probe: s.probe, For: s.lasts}
			},
			func(a spec.Unhealthy, s *stepForm) {
				s.selects(a.Pods)
				s.probe, s.lasts = cmp.Or(a.Probe, spec.ReadinessProbe), a.For
			}),
	},
	nodeFault(spec.VerbPartition, "Lets nothing pass between a node and the API server"),
	nodeFault(spec.VerbReboot, "Cuts a node's power, and boots it at the end"),
}

func nodeFault(verb spec.Verb, help string) verbForm {
	form := disruption(verb, help, nodeTarget, forField.Needed())
	form.mayBeField = true
	return form
}

// disruption is the row of a fault whose action is a [Disruption].
func disruption(verb spec.Verb, help string, targets targetClass, lasts codec.Field[stepForm]) verbForm {
	return verbForm{
		verb: verb, help: help, read: readPattern, targets: targets, parameters: codec.Table[stepForm]{lasts},
		meaning: means(
			func(s *stepForm) spec.Disruption { return spec.Disruption{Kind: verb, Target: s.pattern, For: s.lasts} },
			func(a spec.Disruption, s *stepForm) { s.pattern, s.lasts = a.Target, a.For }),
	}
}

func (x *resolver) checkStatic(s *stepForm) {
	definitions := x.known[s.ref.String()]
	static := func(o spec.Object) bool {
		pod, _ := o.(spec.Pod)
		return pod.Source != spec.SourceAPI
	}
	if len(definitions) > 0 && !slices.ContainsFunc(definitions, static) {
		x.Fail(s.at.At(string(s.verb)), "corrupt takes a static pod, and %s comes from the API", s.ref)
	}
}
