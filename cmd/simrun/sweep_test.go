package main

import (
	"html"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestSweepPageGivesTheCommandThatRepeatsIt(t *testing.T) {
	folder := t.TempDir()
	argv := strings.Fields("simrun sweep restart-race --runs 2 --points 2 --set sourcesReady=unchecked --vary delay.for=0s..1s --era 1.35")
	first := run(t, folder, "", append(argv, "--report", "sweep.html")...)
	page, err := os.ReadFile(filepath.Join(folder, "sweep.html"))
	command := regexp.MustCompile(`<code>(.*?)</code>`).FindSubmatch(page)
	if command == nil || !strings.Contains(string(page), "era 1.35, with sourcesReady=unchecked") {
		t.Fatalf("the page lacks its command or its era: %v, %+v", err, first)
	}
	again := run(t, folder, "", strings.Fields(html.UnescapeString(string(command[1])))...)
	if again.stdout != first.stdout {
		t.Errorf("%s printed %q, want %q", command[1], again.stdout, first.stdout)
	}
}
