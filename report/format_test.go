package report_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/simrun/report"
)

func TestSavePicksTheFormatAndLeavesOneFile(t *testing.T) {
	for name, start := range map[string]string{
		"a.svg": "<?xml", "a.PNG": "\x89PNG", "a.pdf": "%PDF", "a.b.html": "<!DOCTYPE html>", "a.jsonl": `{"scenario"`, "a.json": `{"display`,
	} {
		folder := t.TempDir()
		if err := raceReport(1, "pod/web").Save(filepath.Join(folder, name)); err != nil {
			t.Fatal(err)
		}
		content, _ := os.ReadFile(filepath.Join(folder, name))
		if files, _ := os.ReadDir(folder); len(files) != 1 || !strings.HasPrefix(string(content), start) {
			t.Errorf("saving %s left %v, starting %.20q", name, files, content)
		}
	}
}

func TestBadPathsAreRefusedAndLoseNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := errors.Join(os.Mkdir("folder.svg", 0o777), os.WriteFile("kept.json", []byte("precious"), 0o666)); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{
		"kept.json":       "must end in .svg, .png, .pdf or .html",
		"":                "must end in",
		"missing/a.svg":   `there is no folder "missing"`,
		"kept.json/a.svg": "is not a folder",
		"folder.svg":      "is not a plain file",
	} {
		for _, err := range []error{report.CheckReportPath(path), sweepOf(1).Save(path), sampleSearch().Save(path)} {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%q gave %v, want %q", path, err, want)
			}
		}
	}
	if content, _ := os.ReadFile("kept.json"); string(content) != "precious" {
		t.Errorf("the file now holds %q", content)
	}
	if report.CheckTracePath("kept.json") != nil || report.CheckTracePath("a.svg") == nil {
		t.Error("CheckTracePath accepts the wrong extensions")
	}
}

type fullDisk struct{}

var errFull = errors.New("full")

func (fullDisk) Write([]byte) (int, error) { return 0, errFull }

func TestWriteErrorsAreReturned(t *testing.T) {
	for _, f := range []report.Format{report.Text, report.JUnit, report.SVG, report.PNG, report.PDF, report.HTML, report.JSONLines, report.Perfetto} {
		if err := raceReport(1, "pod/web").Write(fullDisk{}, f); !errors.Is(err, errFull) {
			t.Errorf("%s gave %v", f, err)
		}
	}
	if err := sweepOf(1).Write(fullDisk{}, report.Perfetto); err == nil || errors.Is(err, errFull) {
		t.Errorf("a sweep as a trace gave %v", err)
	}
}
