//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// interrupt sends Ctrl-C to a command that would run for hours. A signal that comes
// before the work has begun just kills it, and is then sent later to a new process.
func interrupt(t *testing.T, args []string) outcome {
	t.Helper()
	for wait := 300 * time.Millisecond; ; wait *= 2 {
		var stdout, stderr bytes.Buffer
		cmd := exec.CommandContext(t.Context(), "simrun", args...)
		cmd.Stdout, cmd.Stderr = &stdout, &stderr
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		time.Sleep(wait)
		if err := cmd.Process.Signal(os.Interrupt); err != nil {
			t.Fatal(err)
		}
		if _ = cmd.Wait(); cmd.ProcessState.Exited() || wait > time.Minute {
			return outcome{status(cmd.ProcessState.ExitCode()), stdout.String(), stderr.String()}
		}
	}
}

func TestInterruptPrintsWhatThereIs(t *testing.T) {
	t.Parallel()
	for _, command := range []string{
		"run restart-race --runs 1000000000",
		"history restart-race --runs 1000000000",
		"sweep restart-race --runs 1000000000 --vary delay=0s..1s",
		"explore --for 10h --checks no-premature-kill",
		"prove rollout-under-faults --delays 50 --max-orderings 2000000000 --checks no-premature-kill",
	} {
		got := interrupt(t, strings.Fields(command+" --output json"))
		var result stamp
		if err := json.Unmarshal([]byte(got.stdout), &result); err != nil || result != (stamp{version, true}) ||
			got.status != interrupted || !strings.HasSuffix(got.stderr, "interrupted\n") {
			t.Errorf("%s: %+v", command, got)
		}
	}
}

func TestMergeRefusesAnInterruptedShard(t *testing.T) {
	t.Parallel()
	shard := interrupt(t, strings.Fields("explore --for 10h --checks no-premature-kill --shard 0/1 --exit-zero"))
	got := run(t, "", shard.stdout, "simrun", "merge")
	if shard.status != interrupted || got.status != badInput || !strings.Contains(got.stderr, "unfinished: shard 0/1") {
		t.Errorf("the shard exits %d, and merge gives %+v", shard.status, got)
	}
}

func TestFilesAreSavedThoughNobodyReads(t *testing.T) {
	t.Parallel()
	for _, command := range []string{"run restart-race", "explore --runs 50", "drill broken-release --era modern --drills rollout"} {
		reader, writer, err := os.Pipe()
		if err != nil || reader.Close() != nil {
			t.Fatal(err)
		}
		var stderr bytes.Buffer
		page := filepath.Join(t.TempDir(), "page.html")
		cmd := exec.CommandContext(t.Context(), "simrun", append(strings.Fields(command), "--report", page)...)
		cmd.Stdout, cmd.Stderr = writer, &stderr
		_, _ = cmd.Run(), writer.Close()
		_, missing := os.Stat(page)
		if status(cmd.ProcessState.ExitCode()) != unread || missing != nil || strings.Contains(stderr.String(), "pipe") {
			t.Errorf("%s: %v, %v, %s", command, cmd.ProcessState, missing, &stderr)
		}
	}
}
