package mutant

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/internal/fault"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

func all(tb testing.TB) []mutant {
	tb.Helper()
	list, err := mutants()
	if err != nil {
		tb.Fatal(err)
	}
	return list
}

func (m mutant) witness(t *testing.T) *spec.Scenario {
	t.Helper()
	s, err := spec.Parse(m.Name, []byte("apiVersion: simrun/v1\nkind: Scenario\n"+m.Witness), spec.ForRealEngine())
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestEveryRuleFitsTheRelease(t *testing.T) {
	release, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "k8s.io/kubernetes").Output()
	if err != nil {
		t.Fatal(err)
	}
	copied, lines := t.TempDir(), map[string]int{}
	for _, m := range all(t) {
		m.witness(t)
		source, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(release)), m.File))
		if err == nil {
			err = os.MkdirAll(filepath.Dir(filepath.Join(copied, m.File)), 0o700)
		}
		if err == nil {
			err = os.WriteFile(filepath.Join(copied, m.File), source, 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
		lines[m.File] = strings.Count(string(source), "\n")
	}
	err = Plant(copied)
	if err != nil {
		t.Fatal(err)
	}
	for _, m := range all(t) {
		source, _ := os.ReadFile(filepath.Join(copied, m.File))
		if strings.Count(string(source), `mutantOn("`+m.Name+`")`) != 1 || strings.Count(string(source), "\n") != lines[m.File] {
			t.Errorf("%s is not planted once, in place", m.Name)
		}
	}
}

func TestARuleNeedsItsOnePlace(t *testing.T) {
	for _, source := range []string{"b", "a a"} {
		if edited, err := (mutant{Find: "a", With: "$on"}).edit(source); err == nil {
			t.Errorf("%q became %q", source, edited)
		}
	}
}

func TestEveryMutantCanBeFound(t *testing.T) {
	for _, m := range all(t) {
		t.Run(m.Name, func(t *testing.T) {
			mutated, stock, s := newEngine(t, m.Name), newEngine(t, ""), m.witness(t)
			if len(mutated.alone(stock, s)) == 0 {
				t.Error("its witness does not tell it from the unchanged code")
			}
			calm := *s
			calm.Steps = slices.DeleteFunc(slices.Clone(s.Steps), func(step spec.Step) bool { return fault.Of(step.Action) != nil })
			if len(calm.Steps) == len(s.Steps) {
				calm.Steps = s.Steps[:len(s.Steps)-1] // the race is between its actions
			}
			if broken := mutated.alone(stock, &calm); len(broken) > 0 {
				t.Errorf("it breaks %v with no race and no fault", broken)
			}
		})
	}
}

func TestARunReachesTheSameBlocksEachTime(t *testing.T) {
	e, s := newEngine(t, ""), all(t)[0].witness(t)
	reached := func(s *spec.Scenario) []uint32 {
		return e.make(t.Context(), s, cluster.Options{Settings: latest.Settings(), Chooser: sim.Seed(1)}).outcome.Elsewhere.Coverage
	}
	idle := *s
	idle.Steps = nil
	if first, second, fewer := reached(s), reached(s), reached(&idle); !slices.Equal(first, second) || len(fewer) == 0 || len(fewer) >= len(first) {
		t.Errorf("%d blocks, then %d, and %d with no steps", len(first), len(second), len(fewer))
	}
}
