package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/simrun/model/explore"
	"example.com/simrun/scenarios/spec"
)

// compareFiles compares each scenario of a folder, and hands on the comment that it opens with.
func compareFiles(t *testing.T, folder string, runs int, check func(t *testing.T, comment string, c explore.Compared)) {
	t.Helper()
	files, _ := filepath.Glob(filepath.Join("testdata", folder, "*.yaml")) // The pattern is well formed.
	if len(files) == 0 {
		t.Fatal("there are no scenarios in ", folder)
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			text, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			comment, _, _ := strings.Cut(strings.TrimPrefix(string(text), "# "), "\n")
			s := onLatest(t, text)
			s.Runs = runs
			check(t, comment, compare(t, explore.CompareOptions{Scenarios: []*spec.Scenario{s}}).Scenarios[0])
		})
	}
}

func TestMendedDifferencesStayMended(t *testing.T) {
	compareFiles(t, "agree", 3, func(t *testing.T, _ string, c explore.Compared) {
		if c.Runs == 0 || c.Incomplete != "" || len(c.Differences) > 0 {
			t.Errorf("got %+v", c)
		}
	})
}

// Each file opens with a part of its note.
func TestADifferenceThatIsLeftHasItsNoteAndNoOther(t *testing.T) {
	compareFiles(t, "known", 1, func(t *testing.T, note string, c explore.Compared) {
		if len(c.Known) != 1 || !strings.Contains(c.Known[0], note) {
			t.Errorf("got %+v", c)
		}
	})
}
