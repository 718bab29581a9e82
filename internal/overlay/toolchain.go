package overlay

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
)

// A Toolchain is the user's Go, ready to build with the overlay.
type Toolchain struct {
	// goroot is not under GOMODCACHE, where Go allows no overlay.
	goroot string
	// index is the file to give to -overlay.
	index string
	// Flags is the GOFLAGS that the overlay is added to. At first it is the user's.
	Flags string
}

// goEnv is what a Toolchain needs from `go env`.
type goEnv struct{ GOROOT, GOVERSION, GOMODCACHE, GOFLAGS string }

func readGoEnv() (goEnv, error) {
	var env goEnv
	query := exec.Command("go", "env", "-json", "GOROOT", "GOVERSION", "GOMODCACHE", "GOFLAGS")
	query.Stderr = os.Stderr
	out, err := query.Output()
	if err != nil {
		return env, err
	}
	err = json.Unmarshal(out, &env)
	return env, err
}

// Find writes the overlay for the Go that the present folder uses, in the user's cache folder.
func Find() (*Toolchain, error) {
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

func prepare(env goEnv, cache string) (*Toolchain, error) {
	err := check(env.GOVERSION)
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
	index, err := write(goroot, cache)
	if err != nil {
		return nil, err
	}
	return &Toolchain{goroot: goroot, index: index, Flags: env.GOFLAGS}, nil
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

// Command passes the flags in the environment, so that they also reach a go command
// that a linter or a test runs.
func (t *Toolchain) Command(name string, args ...string) *exec.Cmd {
	bin := filepath.Join(t.goroot, "bin")
	if name == "go" {
		name = filepath.Join(bin, name)
	}
	cmd := exec.Command(name, args...)
	cmd.Env = append(os.Environ(),
		"GOFLAGS="+t.Flags+` "-overlay=`+t.index+`"`,
		"GOROOT="+t.goroot, "GOTOOLCHAIN=local",
		"PATH="+bin+string(filepath.ListSeparator)+os.Getenv("PATH"))
	return cmd
}
