package kind

import (
	"slices"
	"testing"

	frame "example.com/simrun/model/internal/controller"
	"example.com/simrun/model/internal/controller/registry"
	"example.com/simrun/scenarios/spec"
)

// A search aims at every controller to which a kind gives work, and can change an object
// of every kind but Node, which has faults of its own.
func TestEveryKindIsDescribed(t *testing.T) {
	for _, name := range spec.Kinds() {
		k, described := kinds[name]
		if !described {
			t.Errorf("%s has no row", name)
			continue
		}
		if name != spec.KindNode && !k.Scales && !k.Rolls && len(k.Changes) == 0 {
			t.Errorf("%s must scale, roll or have changes", name)
		}
		for _, d := range registry.Needed(frame.Survey{Scenario: &spec.Scenario{}, Settings: &spec.Settings{}, Kinds: []spec.Kind{name}}) {
			aimedAt := slices.ContainsFunc(slices.Concat(k.Controllers, k.Today), func(c Controller) bool { return c.Process == d.Name && len(c.Feeds) > 0 })
			if keeper := registry.Keeper(name); !aimedAt && len(d.Keeps) > 0 && keeper != nil && name != spec.KindPod {
				t.Errorf("%s does not list %s", name, d.Name)
			}
		}
	}
}
