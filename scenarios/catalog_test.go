package scenarios_test

import (
	"slices"
	"testing"

	"example.com/simrun/scenarios"
	"example.com/simrun/scenarios/spec"
)

func TestEveryBundledScenarioParsesUnderItsOwnName(t *testing.T) {
	if !slices.Contains(scenarios.Names(), "restart-race") {
		t.Fatalf("names = %v", scenarios.Names())
	}
	for _, name := range scenarios.Names() {
		data, _ := scenarios.Read(name)
		s, err := spec.Parse("bundled", data)
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if s.Name != name || s.Description == "" {
			t.Errorf("%s has the name %q and the description %q", name, s.Name, s.Description)
		}
	}
}

func TestReadKnowsOnlyListedNames(t *testing.T) {
	for _, name := range []string{"", "nothing", "restart-race.yaml", "../scenarios/restart-race"} {
		if _, ok := scenarios.Read(name); ok {
			t.Errorf("Read(%q) found a scenario", name)
		}
	}
}
