package fault

import (
	"example.com/simrun/scenarios/spec"
)

var restartKind = kind{
	verb:  spec.VerbRestart,
	of:    func(a spec.Action) Fault { return restart{disruptionOf(a)} },
	draws: []Draw{{Name: "restart", Default: true, Odds: often, Make: Aim.Restart}},
}

// Restart is a short restart of the process.
func (a Aim) Restart() spec.Action {
	return spec.Disruption{Kind: spec.VerbRestart, Target: a.Process, For: a.Blip}
}

// restart kills a process, and starts it again at the end.
type restart struct{ disruption }

func (restart) Traits() Traits { return Traits{Comment: "loses its memory and timers"} }

func (f restart) Inject(in *Injection) {
	in.last(f.For)
	for p := range in.processes(f.Target) {
		p.Kill()
		in.hold(p.Name(), p.Name(), func() bool {
			p.Revive()
			return true
		})
	}
}
