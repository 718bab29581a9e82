package fault

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"example.com/simrun/model/internal/annotate"
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

var unhealthyKind = kind{
	verb: spec.VerbUnhealthy,
	of: func(a spec.Action) Fault {
		f := unhealthy{a.(spec.Unhealthy)}
		f.Probe = cmp.Or(f.Probe, spec.ReadinessProbe)
		return f
	},
	draws: []Draw{{Name: "unhealthy", Odds: seldom, Make: func(a Aim) spec.Action {
		pods, found := a.Pod(false)
		if !found {
			return nil
		}
		probe := pick(a, spec.ReadinessProbe, spec.ReadinessProbe, spec.LivenessProbe, spec.LivenessProbe, spec.StartupProbe)
		return spec.Unhealthy{Pods: pods, Probe: probe, For: pick(a, a.Span, pastThreshold)}
	}}},
}

// pastThreshold outlasts the three periods of ten seconds that a probe allows by default.
const pastThreshold = 45 * time.Second

// unhealthy makes one probe of pods fail, in their present containers and in any that replace them.
type unhealthy struct{ spec.Unhealthy }

func (f unhealthy) Subject() string { return f.Pods.Ref.String() }

func (f unhealthy) String() string {
	return fmt.Sprintf("fails the %s probe of %s for %s", f.Probe, annotate.Selection(f.Pods), spec.FormatDuration(f.For))
}

func (f unhealthy) Traits() Traits {
	return Traits{Comment: "the probe fails while the containers run on", Decisive: true, Object: f.Pods.Ref}
}

func (f unhealthy) Span() time.Duration { return f.For }

func (f unhealthy) WithSpan(span time.Duration) spec.Action {
	f.For = span
	return f.Unhealthy
}

func (f unhealthy) Plainer() spec.Action {
	f.Pods.Newest = false
	return f.Unhealthy
}

func (f unhealthy) Inject(in *Injection) {
	in.last(f.For)
	for _, key := range in.pods(f.Pods) {
		pod := cmp.Or(in.Truth.Static(key), api.As[*api.Pod](in.Server.Store.Get(key)))
		runtime := in.Runtime(pod.Node)
		if runtime == nil || !in.Probes || !slices.ContainsFunc(pod.Template.AllContainers(), f.reaches) {
			continue
		}
		in.Truth.Kernel.Because(in.event)
		runtime.SetUnhealthy(pod.UID, f.Probe, true)
		// The runtime counts faults that overlap, so each has a hold of its own.
		in.hold(fmt.Sprint(key.Path, "/", in.serial), key.Path, func() bool {
			runtime.SetUnhealthy(pod.UID, f.Probe, false)
			return true
		})
	}
}

// reaches reports whether a container has the probe. One with no readiness probe is ready
// only while it would pass one.
func (f unhealthy) reaches(c spec.Container) bool {
	return f.Probe == spec.ReadinessProbe || (f.Probe == spec.LivenessProbe && c.Liveness != nil) || (f.Probe == spec.StartupProbe && c.Startup != nil)
}
