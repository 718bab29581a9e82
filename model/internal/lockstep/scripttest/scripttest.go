// Package scripttest runs tests of the control plane that are written as scripts. A
// script opens with what it shows. Blocks follow, with blank lines
// between: commands, a line of dashes, and the events that they should lead to.
//
//	start replicaset-controller
//	create rs/web replicas=1
//	run 1s
//	----
//	0.05 replicaset-controller creates pod/web-1
//
// A message takes 10 ms, and every other range its least value. The flag -update
// rewrites the expected events.
package scripttest

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const separator = "\n----"

var update = flag.Bool("update", false, "rewrite the expected output of scripts")

// Run runs each script in the folder testdata as a subtest.
func Run(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txt") // The pattern is well formed.
	if len(paths) == 0 {
		t.Fatal("there are no scripts in testdata")
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txt"), func(t *testing.T) { runFile(t, path) })
	}
}

func runFile(t *testing.T, path string) {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	s := &stage{t: t}
	s.reset([]string{"modern"})
	blocks := strings.Split(strings.TrimSpace(strings.ReplaceAll(string(data), "\r\n", "\n")), "\n\n")
	for i, block := range blocks {
		commands, want, checked := strings.Cut(block, separator)
		for line := range strings.Lines(commands) {
			if words := strings.Fields(line); len(words) > 0 && !strings.HasPrefix(words[0], "#") {
				s.do(words[0], words[1:])
			}
		}
		got := s.transcript.flush()
		if !checked {
			continue
		}
		blocks[i] = commands + separator + got
		if got != want && !*update {
			t.Fatalf("%s:\n%s\n\ngot:%s\n\nwant:%s\n\nIf that is right, run the test with -update.", path, commands, got, want)
		}
	}
	if *update {
		if err := os.WriteFile(path, []byte(strings.Join(blocks, "\n\n")+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}
