package compare

import (
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/internal/podhistory"
	"example.com/simrun/scenarios/spec"
)

func parse(t *testing.T, text string) *spec.Scenario {
	t.Helper()
	s, err := spec.Parse("test.yaml", []byte("apiVersion: simrun/v1\nkind: Scenario\n"+text))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// against has the models stand in for the real engine, and changes one setting on the other side.
func against(t *testing.T, key, value string) Engines {
	t.Helper()
	override, err := spec.ParseOverride(key, value)
	if err != nil {
		t.Fatal(err)
	}
	changed := spec.Variant{Era: spec.Modern, Overrides: []spec.Override{override}}
	return Engines{Real: cluster.Models{}, RealSettings: spec.Modern.Settings(), ModelSettings: changed.Settings(), runs: 2 * unguided}
}

func kinds(c Comparison) (kinds []string) {
	for _, d := range c.Differences {
		kinds = append(kinds, d.Kind)
	}
	return kinds
}

const lateSource = `
duration: 2m
nodes: [{name: n, sources: [api, file]}]
pods: [{name: web, node: n}, {name: other, node: n}]
steps:
  - {at: 9s, delay: kubelet/n/api, for: 30s}
  - {at: 10s, restart: kubelet/n}
  - {at: 90s, crash: pod/other}
`

func TestAnOlderBehaviourDiffersAndShrinks(t *testing.T) {
	s, e := parse(t, lateSource), against(t, "sourcesReady", "unchecked")
	got := kinds(e.Compare(t.Context(), s, spec.Invariants(), 1))
	for _, want := range []string{"no-premature-kill holds", "pod starts", "pod starts and stops"} {
		if !slices.Contains(got, want) {
			t.Errorf("no %q in %q", want, got)
		}
	}
	least := e.Shrink(t.Context(), s, s.Base, 1, "no-premature-kill holds")
	if len(least.Steps) != 2 || len(least.Objects) != 1 || len(e.Compare(t.Context(), least, least.Base.Checks, least.Seed).Differences) == 0 {
		t.Errorf("shrank to:\n%s", spec.Marshal(least))
	}
}

func TestTimesMustLieWithinTheWindow(t *testing.T) {
	s := parse(t, "nodes: [n]\nsteps: [{at: 10s, create: pod/web, node: n}]")
	for start, want := range map[string]string{"2s": "", "1s..20s": "", "20s": "pod phases at other times,pod starts and stops at other times"} {
		got := kinds(against(t, "podStart", start).Compare(t.Context(), s, nil, 1))
		if strings.Join(got, ",") != want {
			t.Errorf("podStart=%s gives %q", start, got)
		}
	}
}

func TestALifeIsHeldAgainstLikeRunsOnly(t *testing.T) {
	const end = time.Minute
	stop := func(at, grace time.Duration) podhistory.Entry {
		return podhistory.Entry{What: "is told to stop", At: at * time.Second, Grace: grace * time.Second}
	}
	type entries = []podhistory.Entry
	for name, c := range map[string]struct {
		actual  entries
		models  []entries
		differs bool
	}{
		"between two runs":              {entries{stop(20, 30)}, []entries{{stop(10, 30)}, {stop(30, 30)}}, false},
		"between runs that are unlike":  {entries{stop(20, 30)}, []entries{{stop(10, 30)}, {stop(30, 30), stop(40, 30)}}, true},
		"another grace":                 {entries{stop(20, 2)}, []entries{{stop(20, 1)}}, true},
		"only the models stop it":       {nil, []entries{{stop(20, 30)}}, true},
		"only the real one stops it":    {entries{stop(20, 30)}, []entries{nil}, true},
		"after the other run has ended": {entries{stop(70, 30)}, []entries{nil}, false},
	} {
		l := &life{actual: c.actual, end: end, spans: make([]span, len(c.actual)), unlike: -1}
		admitted := slices.ContainsFunc(c.models, func(model entries) bool {
			return l.admit(&view{lives: map[subject]entries{{}: model}, end: end})
		})
		if admitted == c.differs {
			t.Errorf("%s: admitted is %v", name, admitted)
		}
	}
}
