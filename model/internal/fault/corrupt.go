package fault

import (
	"time"

	"example.com/simrun/scenarios/spec"
)

var corruptKind = kind{
	verb: spec.VerbCorrupt,
	of:   func(a spec.Action) Fault { return corrupt{a.(spec.Corrupt)} },
	draws: []Draw{{Name: "corrupt", Odds: often, Make: func(a Aim) spec.Action {
		pod, found := a.Pod(true)
		if !found {
			return nil
		}
		return spec.Corrupt{Pod: pod.Ref, For: a.Span}
	}}},
}

// corrupt makes a static pod's manifest unparsable.
type corrupt struct{ spec.Corrupt }

func (f corrupt) Subject() string { return f.Pod.String() }

func (f corrupt) String() string {
	return "makes the manifest of " + f.Subject() + " unparsable for " + spec.FormatDuration(f.For)
}

func (f corrupt) Traits() Traits {
	return Traits{Comment: "the manifest cannot be parsed", Decisive: true, Object: f.Pod}
}

func (f corrupt) Span() time.Duration { return f.For }

func (f corrupt) WithSpan(span time.Duration) spec.Action {
	f.For = span
	return f.Corrupt
}

func (f corrupt) Inject(in *Injection) {
	key := in.Server.Store.Key(f.Pod)
	static := in.Truth.Static(key)
	if static == nil {
		return
	}
	origin := in.Origin(static.Node, in.Truth.Pod(key).Source)
	in.Truth.Corrupting(static)
	origin.SetBroken(key, true)
	in.last(f.For)
	in.hold(origin.Feed.Name+"/"+key.Path, origin.Feed.Name, func() bool {
		origin.SetBroken(key, false)
		return true
	})
}
