package simruntime_test

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"example.com/simrun/model/real/internal/simruntime"
)

// A child is one run of one of the programs.
type child struct {
	program          string
	seed             uint64
	shuffle, disturb bool
	// unpatch names a patch to switch off.
	unpatch string
	// watchdog dumps the stacks from outside the bubble after this long, if it is not 0.
	watchdog time.Duration
}

func TestMain(m *testing.M) {
	err := simruntime.Check()
	if err == nil && os.Getenv("PROGRAM") == "" {
		os.Exit(m.Run())
	}
	if err == nil {
		err = playChild()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func playChild() error {
	var c child
	_, err := fmt.Sscanf(os.Getenv("PROGRAM"), "%q %d %t %t %d", &c.program, &c.seed, &c.shuffle, &c.disturb, &c.watchdog)
	if err != nil {
		return err
	}
	if c.watchdog > 0 {
		time.AfterFunc(c.watchdog, func() {
			stacks := make([]byte, 1<<20)
			fmt.Printf("%s", stacks[:runtime.Stack(stacks, true)])
			os.Exit(3)
		})
	}
	options := simruntime.Options{Seed: c.seed, Shuffle: c.shuffle, OnCrash: func(simruntime.Crash) {}}
	return simruntime.Run(options, func() { programs[c.program](c.disturb) })
}

func (c child) command(t *testing.T) *exec.Cmd {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, os.Args[0])
	cmd.Env = []string{fmt.Sprintf("PROGRAM=%q %d %t %t %d", c.program, c.seed, c.shuffle, c.disturb, c.watchdog)}
	if c.unpatch != "" {
		cmd.Env = append(cmd.Env, "SIMRUN_UNPATCH="+c.unpatch)
	}
	return cmd
}

// trace returns what the child printed. With every patch on, it must succeed.
func (c child) trace(t *testing.T) string {
	t.Helper()
	var stderr strings.Builder
	cmd := c.command(t)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if c.unpatch == "" && c.watchdog == 0 && (err != nil || len(out) == 0) {
		t.Fatalf("%+v: %v\n%s%s", c, err, out, &stderr)
	}
	return string(out)
}

func TestEachPatchMatters(t *testing.T) {
	for patch, program := range map[string]string{
		"starvation": "starve",
		"turns":      "busy host",
		"one-cpu":    "count cpus",
		"random":     "draw",
		"streams":    "draw beside others",
		"select":     "select",
		"timer-ties": "tie timers",
		"timer-tags": "timer of the dead",
		"init-clock": "time of init",
		"pointers":   "pointer keys",
		"forget":     "pointer keys",
		"no-gc":      "make garbage",
		"pools":      "pool",
		"weak":       "weak pointer",
		"finalizers": "finalizers",
		"crashes":    "crash",
	} {
		t.Run(patch, func(t *testing.T) {
			pair := func(unpatch string) (calm, disturbed string) {
				c := child{program: program, seed: 1, unpatch: unpatch, shuffle: patch == "streams"}
				calm = c.trace(t)
				c.disturb = true
				return calm, c.trace(t)
			}
			calm, disturbed := pair("")
			if calm != disturbed {
				t.Errorf("with the patch, the traces differ:\n%s\n%s", calm, disturbed)
			}
			// Without it the host has a say, and may by chance do no harm.
			for range 5 {
				calm, disturbed = pair(patch)
				if calm != disturbed {
					return
				}
			}
			t.Errorf("without the patch, the traces still agree:\n%s", calm)
		})
	}
}

func TestAddressesDoNotOrderTheTimersOfASelect(t *testing.T) {
	calm, swapped := child{program: "select timers", seed: 1}.trace(t), child{program: "select timers", seed: 1, disturb: true}.trace(t)
	if calm != swapped || !strings.Contains(calm, "ab") {
		t.Errorf("the winners were %s, and then %s", calm, swapped)
	}
}

func TestLocksHoldTheClockWithoutTheirPatch(t *testing.T) {
	c := child{program: "sleep under locks"}
	if got := c.trace(t); got != "6h0m0s\n" {
		t.Errorf("with the patch, six naps of an hour took %s", got)
	}
	c.unpatch, c.watchdog = "locks", 500*time.Millisecond
	if got := c.trace(t); !strings.Contains(got, "[sync.Mutex.Lock, synctest bubble") {
		t.Errorf("without the patch, it did not hang on the mutex:\n%s", got)
	}
}

func TestTheSeedChooses(t *testing.T) {
	for _, program := range []string{"draw", "select", "tie timers", "pointer keys", "race"} {
		one := child{program: program, seed: 1, shuffle: program == "race"}
		two := one
		two.seed = 2
		a, b := one.trace(t), two.trace(t)
		if a == b {
			t.Errorf("%s: two seeds gave one trace:\n%s", program, a)
		}
		if program != "draw" {
			continue
		}
		others := strings.Split(b, "\n")
		for i, line := range strings.Split(strings.TrimSpace(a), "\n") {
			if line == others[i] {
				t.Errorf("source %d ignores the seed: %s", i, line)
			}
		}
	}
}

func TestWithoutShuffleGoroutinesRunInOrder(t *testing.T) {
	var want string
	for i := range 12 {
		want += strconv.Itoa(i) + " "
	}
	if got := (child{program: "race", seed: 5}).trace(t); got != want+"\n" {
		t.Errorf("the order was %s", got)
	}
}

func TestACrowdReplaysUnderConstantCollection(t *testing.T) {
	for seed := range uint64(3) {
		c := child{program: "everything", seed: seed, shuffle: seed > 0}
		calm := c.trace(t)
		c.disturb = true
		if disturbed := c.trace(t); calm != disturbed {
			t.Errorf("seed %d: %s and %s", seed, calm, disturbed)
		}
	}
}

func TestAWatchdogSeesAHungRun(t *testing.T) {
	if got := (child{program: "spin", watchdog: 500 * time.Millisecond}).trace(t); !strings.Contains(got, "simruntime_test.spin(") {
		t.Errorf("the stacks lack the loop:\n%s", got)
	}
}

func TestSIGQUITDumpsAHungRun(t *testing.T) {
	var stderr strings.Builder
	cmd := child{program: "spin"}.command(t)
	cmd.Stderr = &stderr
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	err = cmd.Start()
	if err != nil {
		t.Fatal(err)
	}
	bufio.NewScanner(stdout).Scan()
	err = cmd.Process.Signal(syscall.SIGQUIT)
	if err != nil {
		t.Fatal(err)
	}
	err = cmd.Wait()
	if err == nil || !strings.Contains(stderr.String(), "SIGQUIT") || !strings.Contains(stderr.String(), "synctest bubble") {
		t.Errorf("it ended with %v, and no stacks of the bubble:\n%s", err, &stderr)
	}
}
