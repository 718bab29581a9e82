package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestRealEngine puts a program that plays the models in the place of simrun-real.
func TestRealEngine(t *testing.T) {
	t.Parallel()
	fake := filepath.Join(t.TempDir(), "simrun-real")
	built := run(t, ".", "", "go", "build", "-ldflags=-s", "-buildvcs=false", "-o", fake, "../../model/internal/child/testdata/fake")
	if built.status != 0 {
		t.Fatal(built.stderr)
	}
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", "real"), RequireExplicitExec: true,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
		Setup: func(env *testscript.Env) error {
			env.Setenv("SIMRUN_REAL", fake)
			return nil
		},
	})
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGKILL} {
		t.Run("nothing outlives "+signal.String(), func(t *testing.T) { testNothingOutlives(t, fake, signal) })
	}
}

func testNothingOutlives(t *testing.T, fake string, signal syscall.Signal) {
	tmp := t.TempDir()
	cmd := exec.CommandContext(t.Context(), "simrun", "-", "--engine", "real", "--runs", "2", "--jobs", "2")
	cmd.Stdin = strings.NewReader("{apiVersion: simrun/v1, kind: Scenario, name: hangs}")
	cmd.Env = append(os.Environ(), "SIMRUN_REAL="+fake, "TMPDIR="+tmp)
	err := cmd.Start()
	if err != nil {
		t.Fatal(err)
	}
	var children []string
	await(t, "two children at once", func() bool {
		children, _ = filepath.Glob(filepath.Join(tmp, "*", "*"))
		return len(children) == 2
	})
	err = cmd.Process.Signal(signal)
	if err != nil {
		t.Fatal(err)
	}
	err = cmd.Wait()
	if signal == syscall.SIGINT && status(cmd.ProcessState.ExitCode()) != interrupted {
		t.Errorf("got %v", err)
	}
	for _, child := range children {
		await(t, "a child's end", func() bool {
			stat, err := os.ReadFile(fmt.Sprintf("/proc/%s/stat", filepath.Base(child)))
			return err != nil || bytes.Contains(stat, []byte(") Z "))
		})
	}
	if left, _ := os.ReadDir(tmp); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func await(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting for " + what)
		}
	}
}
