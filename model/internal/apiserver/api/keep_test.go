package api

import (
	"regexp"
	"slices"
	"testing"

	"example.com/simrun/scenarios/spec"
)

// Every key of the schema is tried on each kind against the reader, which knows what a set step takes.
func TestEveryFieldThatCanBeSetCanBeKept(t *testing.T) {
	var names []spec.KeptField
	for _, key := range regexp.MustCompile(`"([a-z][a-zA-Z]*)":`).FindAllSubmatch(spec.Schema(), -1) {
		names = append(names, spec.KeptField(key[1]))
	}
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	for _, k := range kinds {
		if !slices.Contains(spec.Kinds(), k.name) {
			continue
		}
		kind, tried := string(k.name), 0
		for _, field := range names {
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
