package fault

import (
	"example.com/simrun/scenarios/spec"
)

var rebootKind = kind{
	verb:  spec.VerbReboot,
	of:    func(a spec.Action) Fault { return reboot{disruptionOf(a)} },
	draws: []Draw{{Name: "reboot", Odds: often, Make: func(a Aim) spec.Action { return a.atNode(spec.VerbReboot) }}},
}

// reboot cuts the power of nodes, and boots them at the end with what their disks hold.
type reboot struct{ disruption }

func (f reboot) String() string {
	return "cuts the power of " + f.Subject() + " for " + spec.FormatDuration(f.For)
}

func (reboot) Traits() Traits {
	return Traits{Comment: "its kubelet and containers die", Decisive: true}
}

func (f reboot) Inject(in *Injection) {
	in.last(f.For)
	for p := range in.kubeletsOn(f.Target) {
		in.keepDown(p)
		in.Truth.Kernel.Because(in.event)
		p.PowerOff()
	}
}
