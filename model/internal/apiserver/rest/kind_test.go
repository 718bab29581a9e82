package rest

import (
	"reflect"
	"testing"

	"example.com/simrun/scenarios/spec"
)

func TestEveryModelledKindIsDescribed(t *testing.T) {
	catalog := newFixture(t).catalog
	equal(t, "rows", len(modelled), len(spec.Kinds()))
	for _, kind := range spec.Kinds() {
		r := catalog.version(kind, "")
		if r == nil || r.model == nil {
			t.Errorf("the table modelled lacks %s", kind)
			continue
		}
		described := reflect.ValueOf(r.model)
		for _, name := range []string{"manifest", "overlay", "report", "absorb", "sameSpec"} {
			if described.FieldByName(name).IsNil() {
				t.Errorf("%s has no %s", kind, name)
			}
		}
	}
}

func TestEveryDescribedKindIsServed(t *testing.T) {
	served := map[string]bool{}
	for _, kind := range newFixture(t).catalog.Kinds() {
		served[kind.GVK.Kind] = true
	}
	for name := range unmodelled {
		equal(t, name+" is served", served[name], true)
	}
}
