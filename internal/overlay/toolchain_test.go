package overlay

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Go puts a toolchain that it fetched by itself under GOMODCACHE.
func TestAToolchainInTheModuleCache(t *testing.T) {
	env, err := readGoEnv()
	if err != nil {
		t.Fatal(err)
	}
	if check(env.GOVERSION) != nil {
		t.Skipf("the overlay is not for %s", env.GOVERSION)
	}
	modcache := t.TempDir()
	fetched := filepath.Join(modcache, "toolchain")
	err = os.Symlink(env.GOROOT, fetched)
	if err != nil {
		t.Fatal(err)
	}
	// These are the real engine's flags, so that the runtime is compiled once.
	env.GOFLAGS = "-trimpath -gcflags=all=-dwarf=false"
	env.GOROOT, env.GOMODCACHE = fetched, modcache
	tools, err := prepare(env, filepath.Join(t.TempDir(), "with space"))
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("GOMODCACHE", modcache)
	program := filepath.Join(t.TempDir(), "main.go")
	err = os.WriteFile(program, []byte(`package main
import "runtime"
func main() { runtime.GOMAXPROCS(5); _, file, _, _ := runtime.Caller(0); print(runtime.GOMAXPROCS(0), " ", file) }
`), 0o644)
	if err != nil {
		t.Fatal(err)
	}
	cmd := tools.Command("go", "run", program)
	cmd.Dir = filepath.Dir(program)
	out, err := cmd.CombinedOutput()
	if err != nil || !strings.HasPrefix(string(out), "1 ") {
		t.Errorf("the overlay did not take: %v\n%s", err, out)
	}
	if strings.Contains(string(out), cmd.Dir) {
		t.Errorf("the user's -trimpath was lost: %s", out)
	}
}
