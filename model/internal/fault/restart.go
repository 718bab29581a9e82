package fault

import (
	"example.com/simrun/model/internal/process"
	"example.com/simrun/scenarios/spec"
)

var restartKind = kind{
	verb:  spec.VerbRestart,
	of:    restartOf,
	draws: []Draw{{Name: "restart", Default: true, Odds: often, Make: Aim.Restart}},
}

// serverRestartKind has only a draw, which came too late to be among those of its verb.
var serverRestartKind = kind{draws: []Draw{{Name: "restart-apiserver", Odds: seldom, Make: func(a Aim) spec.Action {
	return spec.Disruption{Kind: spec.VerbRestart, Target: spec.APIServer, For: pick(a, a.Blip, a.Span)}
}}}}

func restartOf(a spec.Action) Fault {
	d := disruptionOf(a)
	if d.Target == spec.APIServer {
		return serverRestart{d}
	}
	return restart{d}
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
		in.keepDown(p)
	}
}

// keepDown kills a process, which comes back when no restart or reboot holds it any more.
func (in *Injection) keepDown(p *process.Process) {
	p.Kill()
	in.holdAs(spec.VerbRestart, p.Name(), p.Name(), func() bool {
		p.Revive()
		return true
	})
}

// serverRestart is an outage after which the API server's watch cache starts afresh.
type serverRestart struct{ disruption }

func (serverRestart) Traits() Traits {
	return Traits{Comment: "every request fails, and a watch that was behind must list again", FailsRequests: true}
}

func (f serverRestart) Inject(in *Injection) {
	in.serverRestarted = true
	outage(f).Inject(in)
}
