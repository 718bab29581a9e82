package controlplane

import (
	"fmt"
	"slices"
	"strings"

	"example.com/simrun/scenarios/spec"
)

func ownerOf(feed spec.Pattern) spec.Pattern {
	owner, _, _ := strings.Cut(string(feed), "/")
	return spec.Pattern(owner)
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
}
