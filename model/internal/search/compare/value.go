package compare

import (
	"cmp"
	"slices"
	"strings"

	"example.com/simrun/sim"
)

// value is the facet of a verdict, or of a field of a summary.
type value struct {
	subject
	actual string
	// others is the different values that the models gave.
	others []string
}

func values(actual, model *view) (facets []facet) {
	for _, s := range subjects(actual.values, model.values) {
		facets = append(facets, &value{subject: s, actual: actual.values[s]})
	}
	return facets
}

func (v *value) admit(model *view) bool {
	const shown = 4
	got := model.values[v.subject]
	if got != v.actual && len(v.others) < shown && !slices.Contains(v.others, got) {
		v.others = append(v.others, got)
	}
	return got == v.actual
}

// shortfall is nothing, since every run so far has had another value.
func (*value) shortfall(*view) float64 { return 0 }

func (*value) when() bounds { return bounds{sim.Never, sim.Never} }

func (v *value) difference() Difference {
	said := make([]string, len(v.others))
	for i, other := range v.others {
		said[i] = cmp.Or(other, "none")
	}
	d := Difference{Object: v.object, What: v.what, Model: strings.Join(said, " or "), Real: cmp.Or(v.actual, "none"), Kind: v.kind()}
	if v.object == "" {
		d.Kind += " " + v.actual
	}
	return d
}
