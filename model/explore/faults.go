package explore

import (
	"fmt"
	"slices"
	"strings"

	"example.com/simrun/internal/suggest"
	"example.com/simrun/model/internal/search/generate"
	"example.com/simrun/scenarios/spec"
)

// Fault is a kind of trouble that a search can add: the verb of a fault, or
// "overcommit" or "relabel". "refuse" and "lose-reply" are the two halves of
// "fail". Get values from [ParseFaults].
type Fault string

// faultNames maps every name that ParseFaults takes to the kinds that it means.
func faultNames() (names []string, kinds [][]generate.Fault) {
	for _, f := range generate.All() {
		names, kinds = append(names, string(f)), append(kinds, []generate.Fault{f})
	}
	for _, verb := range spec.Faults() {
		if !slices.Contains(names, string(verb)) {
			names, kinds = append(names, string(verb)), append(kinds, generate.OfVerb(verb))
		}
	}
	return append(names, "default", "all"), append(kinds, generate.Healthy(), generate.All())
}

// ParseFaults reads kinds of fault. "default" stands for those that a healthy
// cluster can meet, and "all" for every kind.
func ParseFaults(list []string) ([]Fault, error) {
	names, kinds := faultNames()
	var faults []Fault
	for _, text := range list {
		name := strings.ToLower(strings.TrimSpace(text))
		i := slices.Index(names, name)
		if i < 0 {
			return nil, fmt.Errorf("unknown fault %q; %s The faults are %s", text, suggest.Hint(name, names, "none is spelt like it."), strings.Join(names, ", "))
		}
		for _, kind := range kinds[i] {
			faults = append(faults, Fault(kind))
		}
	}
	return faults, nil
}

// kindsOf puts faults in a fixed order, so that the order typed changes no run.
func kindsOf(faults []Fault) []generate.Fault {
	if len(faults) == 0 {
		return generate.Healthy()
	}
	return slices.DeleteFunc(generate.All(), func(kind generate.Fault) bool {
		return !slices.ContainsFunc(faults, func(f Fault) bool { return f == Fault(kind) || slices.Contains(generate.OfVerb(spec.Verb(f)), kind) })
	})
}
