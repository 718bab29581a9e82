package main

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"
)

const kubernetes = "k8s.io/kubernetes"

// writeModfile copies the module's go.mod and go.sum to dir, with Kubernetes taken from
// the folder k8s. A checkout brings its staging modules. A copy of the published module
// has none, and then they stay as they are.
func writeModfile(module, k8s, dir string) (string, error) {
	k8s, err := filepath.Abs(k8s)
	if err != nil {
		return "", err
	}
	theirs, err := os.ReadFile(filepath.Join(k8s, "go.mod"))
	if err != nil {
		return "", fmt.Errorf("%s is not a checkout of Kubernetes: %w", k8s, err)
	}
	if name := modfile.ModulePath(theirs); name != kubernetes {
		return "", fmt.Errorf("%s is not a checkout of Kubernetes: its module is %q, not %s", k8s, name, kubernetes)
	}
	folders, err := stagingModules(k8s)
	if err != nil {
		return "", err
	}
	folders[kubernetes] = k8s
	mod, err := withReplacements(filepath.Join(module, "go.mod"), folders)
	if err != nil {
		return "", err
	}
	sums, err := os.ReadFile(filepath.Join(module, "go.sum"))
	if err != nil {
		return "", err
	}
	err = os.WriteFile(filepath.Join(dir, "go.sum"), sums, 0o644)
	if err != nil {
		return "", err
	}
	copied := filepath.Join(dir, "go.mod")
	return copied, os.WriteFile(copied, mod, 0o644)
}

// stagingModules returns the folder of each, by its module path.
func stagingModules(k8s string) (map[string]string, error) {
	const staging = "staging/src/"
	found, err := fs.Glob(os.DirFS(k8s), staging+"k8s.io/*/go.mod")
	folders := map[string]string{}
	for _, file := range found {
		folder := path.Dir(file)
		folders[strings.TrimPrefix(folder, staging)] = filepath.Join(k8s, folder)
	}
	return folders, err
}

func withReplacements(gomod string, folders map[string]string) ([]byte, error) {
	text, err := os.ReadFile(gomod)
	if err != nil {
		return nil, err
	}
	file, err := modfile.Parse(gomod, text, nil)
	if err != nil {
		return nil, err
	}
	for module, folder := range folders {
		err = file.AddReplace(module, "", folder, "")
		if err != nil {
			return nil, err
		}
	}
	return file.Format()
}
