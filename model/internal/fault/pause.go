package fault

import (
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

var pauseKind = kind{
	verb: spec.VerbPause,
	of:   func(a spec.Action) Fault { return pause{disruptionOf(a)} },
	draws: []Draw{{Name: "pause", Default: true, Odds: often, Make: func(a Aim) spec.Action {
		// A kubelet's feed has no queue to fill, so pausing one is much like delaying it.
		usual := a.Feed
		if a.Kubelet {
			usual = a.Worker
		}
		return spec.Disruption{Kind: spec.VerbPause, Target: pick(a, usual, usual, usual, usual, usual, a.Feed, a.Worker, a.Process), For: a.Span}
	}}},
}

// pause keeps a process, its worker or the consumer of a feed from taking a step.
type pause struct{ disruption }

func (pause) Traits() Traits { return Traits{Comment: "takes no step while its inputs queue up"} }

func (f pause) Inject(in *Injection) {
	in.last(f.For)
	for p := range in.Candidates(f.Target) {
		switch worker := "/" + p.WorkerName; {
		case p.AnswersTo(f.Target, ""):
			in.hold(p.Name(), p.Name(), p.Suspend(false))
		case p.AnswersTo(f.Target, worker):
			in.hold(p.Name()+worker, p.Name(), p.Suspend(true))
		}
	}
	in.onFeeds(f.Target, func(feed *api.Feed) { in.suspend(feed.Consumer, feed.Name, feed.Name) })
}
