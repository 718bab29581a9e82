package controlplane

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	clientfeatures "k8s.io/client-go/features"

	"example.com/simrun/scenarios/spec"
)

// Refusal says which of a scenario's steps the real control plane cannot play, and why.
func Refusal(s *spec.Scenario) error {
	var refusals []error
	for i, step := range s.Steps {
		stale, ok := step.Action.(spec.Stale)
		if !ok || !ownedByManager(stale.Feed) {
			continue
		}
		where := fmt.Sprintf("line %d", step.Line)
		if step.Line == 0 {
			where = fmt.Sprintf("step %d", i+1)
		}
		refusals = append(refusals, fmt.Errorf("%s: the real engine cannot play stale on %s: "+
			"since 1.34 the controller manager's first list is a consistent one, which no lagging replica may answer", where, stale.Feed))
	}
	return errors.Join(refusals...)
}

func ownerOf(feed spec.Pattern) spec.Pattern {
	owner, _, _ := strings.Cut(string(feed), "/")
	return spec.Pattern(owner)
}

func ownedByManager(feed spec.Pattern) bool {
	return ownerOf(feed).Match(spec.ControllerManager) ||
		slices.ContainsFunc(components, func(c *component) bool { return c.process != spec.Scheduler && ownerOf(feed).Match(c.process) })
}

// warn tells of what is played by something other than the real code.
func (p *plane) warn() {
	if p.survey.balancers {
		p.Warn("load balancers are tended by the modelled service controller: the real one belongs to a cloud provider")
	}
	for _, kind := range p.survey.kinds {
		served, _ := p.Catalog.Kind(kind)
		if served.Inert && !slices.ContainsFunc(components, func(c *component) bool { return c.keeps == kind }) {
			p.Warn(fmt.Sprintf("objects of kind %s are only stored: the real engine does not run their controller", kind))
		}
	}
	for _, step := range p.Scenario.Steps {
		stale, ok := step.Action.(spec.Stale)
		if ok && ownerOf(stale.Feed).Match(spec.Scheduler) && clientfeatures.FeatureGates().Enabled(clientfeatures.WatchListClient) {
			p.Warn("since 1.35 the scheduler's first list is a consistent one, which a healthy API server never answers from a lagging replica")
		}
	}
}
