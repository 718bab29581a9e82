package model_test

import (
	"encoding/json"
	"testing"

	"example.com/simrun/model"
	"example.com/simrun/scenarios"
	"example.com/simrun/scenarios/spec"
)

func bundled(t testing.TB, name string) *spec.Scenario {
	t.Helper()
	data, _ := scenarios.Read(name)
	return parse(t, string(data))
}

func parse(t testing.TB, text string) *spec.Scenario {
	t.Helper()
	s, err := spec.Parse("test.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func run(t testing.TB, s *spec.Scenario, options model.Options) *model.Result {
	t.Helper()
	result, err := model.Run(t.Context(), s, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func requireOK(t *testing.T, result *model.Result) {
	t.Helper()
	for _, v := range result.Variants {
		if !v.OK {
			findings, _ := json.MarshalIndent(v.Findings[:min(len(v.Findings), 2)], "", " ")
			t.Errorf("%s: broke %v, want %v %s\nseed %d, %s", v.Name, v.Violated, v.Expected, v.Incomplete, v.Seed, findings)
		}
	}
}

// Every bundled scenario reaches the verdicts that it states.
func TestCatalog(t *testing.T) {
	for _, name := range scenarios.Names() {
		t.Run(name, func(t *testing.T) { requireOK(t, run(t, bundled(t, name), model.Options{})) })
	}
}
