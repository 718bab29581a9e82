package fault

import (
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

var disconnectKind = kind{
	verb: spec.VerbDisconnect,
	of:   func(a spec.Action) Fault { return disconnect{disruptionOf(a)} },
	draws: []Draw{{Name: "disconnect", Default: true, Odds: often, Make: func(a Aim) spec.Action {
		if short := pick(a, true, true, false); short {
			a.Span = a.ShortLength() // the client's back-off draws it out anyway
		}
		return spec.Disruption{Kind: spec.VerbDisconnect, Target: a.Feed, For: a.Span}
	}}},
}

// disconnect breaks a feed's watch for good, and refuses its lists until the end.
type disconnect struct{ disruption }

func (disconnect) Traits() Traits { return Traits{Comment: "the watch breaks and cannot resume"} }

func (f disconnect) Inject(in *Injection) {
	in.last(f.For)
	in.onFeeds(f.Target, func(feed *api.Feed) {
		feed.SetDisconnected(true)
		in.hold(feed.Name, feed.Name, func() bool {
			feed.SetDisconnected(false)
			return true
		})
	})
}
