package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/pflag"
)

func read(t *testing.T, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

var fenced = regexp.MustCompile("(?ms)^```(\\w+)\n(.*?)^```$")

// The page's commands run in order, with shell functions in place of kubectl and curl.
// Both give testdata/dump.yaml, whose private values all hold "hush".
func TestWalkthrough(t *testing.T) {
	t.Parallel()
	needShell(t)
	const prelude = `set -e; kubectl() { cat dump; }; curl() { test "$2" = -o; cp dump "$3"; }` + "\n"
	folder, printed := t.TempDir(), ""
	write(t, filepath.Join(folder, "dump"), read(t, "testdata", "dump.yaml"))
	for _, block := range fenced.FindAllStringSubmatch(read(t, "..", "..", "docs", "walkthrough.md"), -1) {
		if block[1] == "yaml" {
			write(t, filepath.Join(folder, "web.yaml"), block[2])
		}
		if block[1] == "text" && strings.Contains(block[2], "remedy:") && !strings.Contains(printed, block[2]) {
			t.Errorf("the page shows:\n%s\nbut the drill prints:\n%s", block[2], printed)
		}
		if block[1] != "sh" {
			continue
		}
		want := asExpected
		if strings.HasSuffix(block[2], "# exits 1\n") {
			want = unexpected
		}
		got := run(t, folder, "", "bash", "-c", prelude+block[2])
		if printed += got.stdout + got.stderr; got.status != want || strings.Contains(got.stdout+got.stderr, "warning:") {
			t.Fatalf("%s\ngave %+v, want status %d and no warning", block[2], got, want)
		}
	}
	for _, want := range []string{"Folded 3 Pods", "no violation in 20 runs", "killed pod/frontend-", "harm starts when steps[5].by is 8"} {
		if !strings.Contains(printed, want) {
			t.Errorf("no %q in:\n%s", want, printed)
		}
	}
	for name, want := range map[string]string{
		"rollout.html": "restart: kubelet/*", "outage.html": "no-premature-kill", "lag.svg": "harm starts", "smallest.yaml": "stale:",
		"search.html": "findings/no-premature-kill.yaml", "findings/no-premature-kill.yaml": "checks: [no-premature-kill]",
	} {
		if text := read(t, folder, name); !strings.Contains(text, want) || strings.Contains(text+printed, "hush") {
			t.Errorf("%s lacks %q, or a private value got out", name, want)
		}
	}
}

func TestEveryCommandAndFlagIsDocumented(t *testing.T) {
	page := read(t, "..", "..", "docs", "commands.md")
	for _, cmd := range (app{}).root().Commands() {
		if !strings.Contains(page, cmd.Name()) {
			t.Errorf("commands.md lacks %s", cmd.Name())
		}
		cmd.Flags().VisitAll(func(f *pflag.Flag) {
			if !regexp.MustCompile(fmt.Sprintf("`(--%s|-%s)[ `]", f.Name, f.Shorthand)).MatchString(page) {
				t.Errorf("commands.md lacks %s --%s", cmd.Name(), f.Name)
			}
		})
	}
}

func TestReadmeShowsRealOutput(t *testing.T) {
	t.Parallel()
	needShell(t)
	blocks := fenced.FindAllStringSubmatch(read(t, "..", "..", "README.md"), 2)
	command := strings.Replace(blocks[0][2], "go run ./cmd/simrun", "simrun", 1)
	if got := run(t, filepath.Join("..", ".."), "", "bash", "-c", command); got.stdout != blocks[1][2] {
		t.Errorf("%sprints:\n%s", command, got.stdout)
	}
}
