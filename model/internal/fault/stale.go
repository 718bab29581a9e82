package fault

import (
	"fmt"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

var staleKind = kind{
	verb: spec.VerbStale,
	of:   func(a spec.Action) Fault { return stale{a.(spec.Stale)} },
	// It only bites on a process that is starting, so it brings a restart of its own.
	draws: []Draw{{Name: "stale", Odds: often, Make: func(a Aim) spec.Action {
		a.Add(spec.Stale{Feed: a.Feed, By: a.Length(), For: a.Blip + a.Span})
		return a.Restart()
	}}},
}

// stale serves a feed's first list, and the watch after it, from a lagging replica.
type stale struct{ spec.Stale }

func (f stale) Subject() string { return string(f.Feed) }

func (f stale) String() string {
	return fmt.Sprintf("serves %s from a replica %s behind, for %s", f.Feed, spec.FormatDuration(f.By), spec.FormatDuration(f.For))
}

func (stale) Traits() Traits {
	return Traits{Comment: "the first list comes from a lagging replica", Decisive: true}
}

func (f stale) Span() time.Duration { return f.For }

func (f stale) WithSpan(span time.Duration) spec.Action {
	f.For = span
	return f.Stale
}

func (f stale) Lag() time.Duration { return f.By }

func (f stale) WithLagUpTo(limit time.Duration) spec.Action {
	f.By = min(f.By, limit)
	return f.Stale
}

func (f stale) Inject(in *Injection) {
	in.last(f.For)
	in.onFeeds(f.Feed, func(feed *api.Feed) {
		replica := &api.Replica{Behind: f.By}
		feed.SetReplica(replica)
		in.await(func() bool { return replica.Served }, nil)
		in.hold(feed.Name, feed.Name, func() bool {
			feed.SetReplica(nil)
			return false
		})
	})
}
