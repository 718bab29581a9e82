package controlplane

import (
	"fmt"
	"slices"
	"strings"

	"example.com/simrun/model/internal/fault"
	"example.com/simrun/scenarios/spec"
)

func ownerOf(feed spec.Pattern) spec.Pattern {
	owner, _, _ := strings.Cut(string(feed), "/")
	return spec.Pattern(owner)
}

// warn tells of what is played by something other than the real code.
func (p *plane) warn() {
	if mayBreakPausedWatch(p.Scenario.Steps) {
		p.Warn("a paused feed holds up its whole stream here, so a watch that breaks meanwhile is noticed only after the pause; on the models it is noticed at once")
	}
	if p.survey.balancers {
		p.Warn("load balancers are tended by the modelled service controller: the real one belongs to a cloud provider")
	}
	for _, kind := range p.survey.kinds {
		served, _ := p.Catalog.Kind(kind)
		if served.Inert && !slices.ContainsFunc(components, func(c *component) bool { return c.keeps == kind }) {
			p.Warn(fmt.Sprintf("objects of kind %s are only stored: the real engine does not run their controller", kind))
		}
	}
}

// mayBreakPausedWatch reports whether a fault that breaks watches may hold while a feed is paused.
func mayBreakPausedWatch(steps []spec.Step) bool {
	var pauses, breaks []spec.Step
	for _, step := range steps {
		d, _ := step.Action.(spec.Disruption)
		watches := strings.Contains(string(d.Target), "/") && !strings.HasSuffix(string(d.Target), "/workers") && !ownerOf(d.Target).Match("kubelet")
		if d.Kind == spec.VerbPause && watches {
			pauses = append(pauses, step)
		}
		if d.Target == spec.APIServer || (d.Kind == spec.VerbDisconnect && watches) {
			breaks = append(breaks, step)
		}
	}
	return slices.ContainsFunc(pauses, func(pause spec.Step) bool {
		return slices.ContainsFunc(breaks, func(b spec.Step) bool {
			return pause.When != nil || b.When != nil || (b.At < fault.End(pause) && pause.At < fault.End(b))
		})
	})
}
