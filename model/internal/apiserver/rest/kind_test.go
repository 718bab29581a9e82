package rest

import (
	"reflect"
	"testing"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

func builtInCatalog(t *testing.T) *Catalog {
	catalog, err := NewCatalog(nil)
	if err != nil {
		t.Fatal(err)
	}
	return catalog
}

func TestEveryModelledKindIsDescribed(t *testing.T) {
	catalog := builtInCatalog(t)
	if len(modelled) != len(spec.Kinds())+len([]spec.Kind{spec.KindControllerRevision, api.KindEndpointSlice}) {
		t.Errorf("the table modelled has %d rows for the kinds %v", len(modelled), spec.Kinds())
	}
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
	for _, kind := range builtInCatalog(t).Kinds() {
		served[kind.GVK.Kind] = true
	}
	for name := range unmodelled {
		if !served[name] {
			t.Errorf("no kind that is served is called %s", name)
		}
	}
}
