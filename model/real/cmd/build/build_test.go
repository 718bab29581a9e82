package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/mod/modfile"
)

func folder(t *testing.T, modules map[string]string) string {
	t.Helper()
	files := fstest.MapFS{}
	for dir, module := range modules {
		files[filepath.Join(dir, "go.mod")] = &fstest.MapFile{Data: []byte("module " + module + "\n")}
	}
	dir := filepath.Join(t.TempDir(), "with space")
	err := os.CopyFS(dir, files)
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// replacements returns what each module is replaced by when k8s is used.
func replacements(t *testing.T, k8s string) map[string]string {
	t.Helper()
	path, err := writeModfile("../..", k8s, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	file, err := modfile.Parse(path, text, nil)
	if err != nil {
		t.Fatal(err)
	}
	by := map[string]string{}
	for _, r := range file.Replace {
		by[r.Old.Path] = r.New.Path
	}
	return by
}

func TestACheckoutBringsItsStagingModules(t *testing.T) {
	k8s := folder(t, map[string]string{".": kubernetes, "staging/src/k8s.io/api": "k8s.io/api", "staging/src/k8s.io/new": "k8s.io/new"})
	by := replacements(t, k8s)
	if by[kubernetes] != k8s || by["k8s.io/api"] != k8s+"/staging/src/k8s.io/api" || by["k8s.io/new"] != k8s+"/staging/src/k8s.io/new" {
		t.Errorf("got %v", by)
	}
}

func TestACopyOfTheModuleKeepsThePublishedOnes(t *testing.T) {
	k8s := folder(t, map[string]string{".": kubernetes})
	if by := replacements(t, k8s); by[kubernetes] != k8s || by["k8s.io/api"] != "k8s.io/api" {
		t.Errorf("got %v", by)
	}
}

func TestOtherFoldersAreRefused(t *testing.T) {
	for _, k8s := range []string{t.TempDir(), folder(t, map[string]string{".": "example.com/other"})} {
		_, err := writeModfile("../..", k8s, t.TempDir())
		if err == nil || !strings.Contains(err.Error(), "is not a checkout of Kubernetes") {
			t.Errorf("%s: got %v", k8s, err)
		}
	}
}
