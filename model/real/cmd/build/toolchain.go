package main

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"example.com/simrun/model/real/internal/overlay"
)

// flags are part of the key of everything in the build cache. -trimpath keeps folders
// out of that key, so clones share it, and so do the unchanged packages of a copy of
// Kubernetes. Debugging information would take a good part of the time.
var flags = []string{"-trimpath", "-buildvcs=false", "-gcflags=all=-dwarf=false", "-ldflags=-w"}

// A toolchain is the user's Go, ready to build with the overlay.
type toolchain struct {
	// goroot is not under GOMODCACHE, where Go allows no overlay.
	goroot string
	flags  []string
}

// goEnv is what the builder needs from `go env`.
type goEnv struct{ GOROOT, GOVERSION, GOMODCACHE string }

func readGoEnv() (goEnv, error) {
	var env goEnv
	query := exec.Command("go", "env", "-json", "GOROOT", "GOVERSION", "GOMODCACHE")
	query.Stderr = os.Stderr
	out, err := query.Output()
	if err != nil {
		return env, err
	}
	err = json.Unmarshal(out, &env)
	return env, err
}

func findToolchain() (*toolchain, error) {
	env, err := readGoEnv()
	if err != nil {
		return nil, err
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	return prepare(env, filepath.Join(cache, "simrun"))
}

func prepare(env goEnv, cache string) (*toolchain, error) {
	err := overlay.Check(env.GOVERSION)
	if err != nil {
		return nil, err
	}
	goroot := env.GOROOT
	if strings.HasPrefix(goroot, env.GOMODCACHE+string(filepath.Separator)) {
		goroot, err = alias(goroot, cache)
		if err != nil {
			return nil, err
		}
	}
	index, err := overlay.Write(goroot, cache)
	if err != nil {
		return nil, err
	}
	return &toolchain{goroot: goroot, flags: append([]string{"-overlay=" + index}, flags...)}, nil
}

// alias gives goroot a second name, under cache.
func alias(goroot, cache string) (string, error) {
	err := os.MkdirAll(cache, 0o755)
	if err != nil {
		return "", err
	}
	sum := sha256.Sum256([]byte(goroot))
	link := filepath.Join(cache, fmt.Sprintf("goroot-%x", sum[:8]))
	err = os.Symlink(goroot, link)
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return "", err
	}
	return link, nil
}

// command passes the flags in the environment, so that they also reach a go command
// that a linter or a test runs.
func (t *toolchain) command(name string, args ...string) *exec.Cmd {
	bin := filepath.Join(t.goroot, "bin")
	if name == "go" {
		name = filepath.Join(bin, name)
	}
	cmd := exec.Command(name, args...)
	cmd.Env = append(os.Environ(),
		`GOFLAGS="`+strings.Join(t.flags, `" "`)+`"`,
		"GOROOT="+t.goroot, "GOTOOLCHAIN=local", "GOWORK=off", "CGO_ENABLED=0",
		"PATH="+bin+string(filepath.ListSeparator)+os.Getenv("PATH"))
	return cmd
}
