package api

import (
	"encoding/json"
	"slices"
	"testing"

	"example.com/simrun/scenarios/spec"
)

// The fields of each kind are tried against the reader, which knows what a set step takes.
func TestEveryFieldThatCanBeSetCanBeKept(t *testing.T) {
	var schema struct {
		Definitions map[string]struct {
			AnyOf []struct {
				Properties map[spec.KeptField]json.RawMessage
			}
		}
	}
	err := json.Unmarshal(spec.Schema(), &schema)
	if err != nil {
		t.Fatal(err)
	}
	for _, k := range kinds {
		if !slices.Contains(spec.Kinds(), k.name) {
			continue
		}
		kind, tried := string(k.name), 0
		for field := range schema.Definitions[kind].AnyOf[0].Properties {
			keep := "{of: " + kind + "/a, field: " + string(field)
			if field == "labels" || field == "nodeSelector" {
				keep += ", key: k"
			}
			bound := map[spec.Kind]string{spec.KindPodDisruptionBudget: ", minAvailable: 1"}[k.name]
			s, err := spec.Parse("a.yaml", []byte("apiVersion: simrun/v1\nkind: Scenario\nsteps: {at: 1s, apply: {objects: {kind: "+kind+", name: a"+bound+"}}, keep: "+keep+"}}"))
			if err != nil {
				continue
			}
			tried++
			if settings(k.build(Meta{}, s.Steps[0].Action.(spec.Apply).Objects[0]))[field] == nil {
				t.Errorf("%s of %s cannot be kept", field, kind)
			}
		}
		if tried == 0 {
			t.Errorf("no field of %s was tried", kind)
		}
	}
}
