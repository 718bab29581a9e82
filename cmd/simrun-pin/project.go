package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"
)

// A project is the folder of a Go module.
type project string

// versions are those of modules, by their paths.
type versions map[string]string

func (p project) path(name string) string { return filepath.Join(string(p), name) }

func (p project) read() (*modfile.File, error) {
	text, err := os.ReadFile(p.path("go.mod"))
	if err != nil {
		return nil, fmt.Errorf("%s is not the root of a Go module: %w", p, err)
	}
	return modfile.Parse(p.path("go.mod"), text, nil)
}

func (p project) write(file *modfile.File) error {
	file.Cleanup()
	return os.WriteFile(p.path("go.mod"), modfile.Format(file.Syntax), 0o644)
}

// save returns a function that puts go.mod and go.sum back as they are now.
func (p project) save() (restore func() error, err error) {
	mod, err := os.ReadFile(p.path("go.mod"))
	if err != nil {
		return nil, err
	}
	sum, err := os.ReadFile(p.path("go.sum"))
	restoreSum := func() error { return os.WriteFile(p.path("go.sum"), sum, 0o644) }
	if errors.Is(err, fs.ErrNotExist) {
		restoreSum = func() error { return os.RemoveAll(p.path("go.sum")) }
	} else if err != nil {
		return nil, err
	}
	return func() error { return errors.Join(os.WriteFile(p.path("go.mod"), mod, 0o644), restoreSum()) }, nil
}

// run returns what a go command prints.
func (p project) run(args ...string) (string, error) {
	var complaints strings.Builder
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Env, cmd.Stderr = string(p), append(os.Environ(), "GOWORK=off"), &complaints
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w\n%s", strings.Join(args, " "), err, strings.TrimSpace(complaints.String()))
	}
	return string(out), nil
}

// libraries returns the versions in use of Kubernetes' modules, and of those that they require.
func (p project) libraries() (versions, error) {
	// This also brings go.mod up to date, which go mod graph does not do.
	_, err := p.run("list", "-mod=mod", "-m", clientGo)
	if err != nil {
		return nil, err
	}
	graph, err := p.run("mod", "graph")
	return librariesIn(graph), err
}

func required(file *modfile.File) versions {
	all := versions{}
	for _, r := range file.Require {
		all[r.Mod.Path] = r.Mod.Version
	}
	return all
}
