package fault

import (
	"slices"

	"example.com/simrun/model/internal/annotate"
	"example.com/simrun/scenarios/spec"
)

var crashKind = kind{
	verb: spec.VerbCrash,
	of:   func(a spec.Action) Fault { return crash{a.(spec.Crash)} },
	draws: []Draw{{Name: "crash", Default: true, Odds: seldom, Make: func(a Aim) spec.Action {
		pods, found := a.Pod(false)
		if !found {
			return nil
		}
		return spec.Crash{Pods: pods}
	}}},
}

// crash makes pods' containers exit.
type crash struct{ spec.Crash }

func (f crash) Subject() string { return f.Pods.Ref.String() }

func (f crash) String() string { return "crashes " + annotate.Selection(f.Pods) }

func (f crash) Traits() Traits { return Traits{Object: f.Pods.Ref} }

func (f crash) Plainer() spec.Action {
	f.Pods.Newest = false
	return f.Crash
}

func (f crash) Inject(in *Injection) {
	for _, key := range in.pods(f.Pods) {
		in.Truth.Kernel.Because(in.event)
		for _, i := range slices.Clone(in.Truth.Pod(key).Instances) {
			in.Runtime(i.Node.Name).Crash(i.Container)
			in.touched = true
		}
	}
}
