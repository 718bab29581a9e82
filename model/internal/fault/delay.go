package fault

import (
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

var delayKind = kind{
	verb: spec.VerbDelay,
	of:   func(a spec.Action) Fault { return delay{disruptionOf(a)} },
	draws: []Draw{{Name: "delay", Default: true, Odds: often, Make: func(a Aim) spec.Action {
		return spec.Disruption{Kind: spec.VerbDelay, Target: a.Feed, For: a.Span}
	}}},
}

// delay holds back all that a feed's wire carries.
type delay struct{ disruption }

func (delay) Traits() Traits { return Traits{Comment: "nothing arrives until the end"} }

func (f delay) Inject(in *Injection) {
	in.last(f.For)
	in.onFeeds(f.Target, func(feed *api.Feed) { in.suspend(feed.Wire, feed.Name, feed.Name) })
}
