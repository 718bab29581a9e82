package fault

import (
	"example.com/simrun/scenarios/spec"
)

var outageKind = kind{
	verb: spec.VerbOutage,
	of:   func(a spec.Action) Fault { return outage{disruptionOf(a)} },
	draws: []Draw{{Name: "outage", Default: true, Odds: seldom, Make: func(a Aim) spec.Action {
		return spec.Disruption{Kind: spec.VerbOutage, Target: spec.APIServer, For: a.Span}
	}}},
}

// outage takes the API server down. The watches that it breaks can be resumed.
type outage struct{ disruption }

func (f outage) String() string { return "takes the API server down for " + spec.FormatDuration(f.For) }

func (outage) Traits() Traits { return Traits{Comment: "every request fails", FailsRequests: true} }

func (f outage) Inject(in *Injection) {
	in.last(f.For)
	in.Server.SetOutage(true)
	in.holdAs(spec.VerbOutage, spec.APIServer, "", func() bool {
		if in.serverRestarted {
			in.Server.ResetWatchCache()
		}
		in.serverRestarted = false
		in.Server.SetOutage(false)
		return true
	})
}
