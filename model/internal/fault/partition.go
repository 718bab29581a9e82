package fault

import (
	"example.com/simrun/scenarios/spec"
)

var partitionKind = kind{
	verb:  spec.VerbPartition,
	of:    func(a spec.Action) Fault { return partition{disruptionOf(a)} },
	draws: []Draw{{Name: "partition", Odds: often, Make: func(a Aim) spec.Action { return a.atNode(spec.VerbPartition) }}},
}

// partition lets nothing pass between nodes and the API server. Their containers run on.
type partition struct{ disruption }

func (f partition) String() string {
	return "cuts " + f.Subject() + " off from the API server for " + spec.FormatDuration(f.For)
}

func (partition) Traits() Traits {
	return Traits{Comment: "its requests hang, and its containers run on", Decisive: true, FailsRequests: true}
}

func (f partition) Inject(in *Injection) {
	in.last(f.For)
	for p := range in.kubeletsOn(f.Target) {
		p.Client.SetPartitioned(true)
		in.hold(p.Name(), p.Name(), func() bool {
			p.Client.SetPartitioned(false)
			return true
		})
	}
}
