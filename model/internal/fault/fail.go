package fault

import (
	"fmt"
	"strings"

	"example.com/simrun/model/internal/annotate"
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

var failKind = kind{
	verb: spec.VerbFail,
	of:   func(a spec.Action) Fault { return fail{a.(spec.Fail)} },
	draws: []Draw{
		{Name: "refuse", Default: true, Odds: seldom, Make: func(a Aim) spec.Action { return drawFail(a, false) }},
		{Name: "lose-reply", Default: true, Odds: seldom, Make: func(a Aim) spec.Action { return drawFail(a, true) }},
	},
}

func drawFail(a Aim, applied bool) spec.Action {
	verb := pick(a, "", spec.RequestCreate, spec.RequestUpdate, spec.RequestDelete)
	return spec.Fail{Process: a.Process, Request: verb, Count: 1 + a.IntN(2), Applied: applied}
}

// fail makes a process's next requests return an error.
type fail struct{ spec.Fail }

func (f fail) Subject() string { return string(f.Process) }

func (f fail) String() string {
	requests := strings.Join(strings.Fields(annotate.Count(f.Count, fmt.Sprintf("%s %s request", f.Resource, f.Request))), " ")
	if f.Applied {
		return "loses the replies to the next " + requests + " of " + f.Subject()
	}
	return "fails the next " + requests + " of " + f.Subject()
}

func (f fail) Traits() Traits {
	if f.Applied {
		return Traits{Comment: "the request takes effect, but returns an error", Decisive: true, FailsRequests: true}
	}
	return Traits{FailsRequests: true}
}

func (f fail) Plainer() spec.Action {
	f.Count = 1
	return f.Fail
}

func (f fail) Inject(in *Injection) {
	for p := range in.processes(f.Process) {
		failure := &api.Failure{Fail: f.Fail, Cause: in.event}
		p.Client.Inject(failure)
		in.await(func() bool { return failure.Hits > 0 }, p.Client.Heal)
	}
}
