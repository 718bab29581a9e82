package virtual_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-logr/logr/funcr"
	utilrand "k8s.io/apimachinery/pkg/util/rand"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/uuid"
	utilfeature "k8s.io/apiserver/pkg/util/feature"
	clientfeatures "k8s.io/client-go/features"
	"k8s.io/klog/v2"
	"k8s.io/kubernetes/pkg/features"

	"example.com/simrun/model/real/internal/simruntime"
	"example.com/simrun/model/real/internal/virtual"
)

// A child is one run of one of the programs. Its trace is what it prints and logs.
type child struct {
	program string
	release virtual.Release
	seed    uint64
	// disturb asks for something more, which must not show in the trace.
	disturb bool
}

var programs = map[string]func(disturb bool){
	"gates":      printGates,
	"names":      generateNames,
	"errors":     failInALoop,
	"fatal":      logFatal,
	"components": runComponents,
}

func TestMain(m *testing.M) {
	if os.Getenv("PROGRAM") == "" {
		os.Exit(m.Run())
	}
	var c child
	_, err := fmt.Sscanf(os.Getenv("PROGRAM"), "%q %q %d %t", &c.program, &c.release, &c.seed, &c.disturb)
	if err == nil {
		err = c.play()
	}
	if err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
}

func say(text string) {
	who := "-"
	if p := simruntime.Current(); p != nil {
		who = p.Key()
	}
	fmt.Println(time.Now().Format("15:04:05.000"), who, text)
}

func (c child) play() error {
	onCrash := func(c simruntime.Crash) {
		say(fmt.Sprint("CRASH ", c.Process.Key(), " ", c.Status))
		if c.Panic != nil {
			fmt.Printf("%v\n%s", c.Panic, debug.Stack())
		}
	}
	return virtual.Run(virtual.Options{
		Options: simruntime.Options{Seed: c.seed, Shuffle: true, OnCrash: onCrash},
		Release: c.release,
		Log:     funcr.New(func(_, line string) { say(line) }, funcr.Options{Verbosity: 2}),
	}, func() { programs[c.program](c.disturb) })
}

func (c child) run(t *testing.T) (string, error) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, "/proc/self/exe")
	cmd.Dir = t.TempDir()
	cmd.Env = []string{fmt.Sprintf("PROGRAM=%q %q %d %t", c.program, c.release, c.seed, c.disturb)}
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func (c child) trace(t *testing.T) string {
	t.Helper()
	out, err := c.run(t)
	if err != nil {
		t.Fatalf("%+v: %v\n%s", c, err, out)
	}
	return out
}

func wantLines(t *testing.T, trace string, lines ...string) {
	t.Helper()
	for _, line := range lines {
		if !strings.Contains(trace, line) {
			t.Errorf("the trace lacks %q:\n%s", line, trace)
		}
	}
}

func printGates(bool) {
	gates := utilfeature.DefaultFeatureGate
	fmt.Println("gates", gates.Enabled(features.ContainerRestartRules), gates.Enabled(features.RestartAllContainersOnContainerExits),
		clientfeatures.FeatureGates().Enabled(clientfeatures.WatchListClient))
}

func TestReleasesTurnGatesBack(t *testing.T) {
	want := map[virtual.Release]string{
		"1.34": "gates false false false",
		"1.35": "gates true false true",
		"1.36": "gates true true true",
		"1.37": "gates true true true",
	}
	if got := virtual.Releases(); !slices.Equal(got, []virtual.Release{"1.34", "1.35", "1.36", "1.37"}) {
		t.Fatalf("the releases are %v", got)
	}
	for release, gates := range want {
		trace := child{program: "gates", release: release}.trace(t)
		wantLines(t, trace, gates)
		if strings.Contains(trace, "already queried") {
			t.Errorf("a gate was read before %s was set:\n%s", release, trace)
		}
	}
}

func TestOtherReleasesAreRefused(t *testing.T) {
	for _, release := range []virtual.Release{"1.33", "1.38", "latest", ""} {
		out, err := child{program: "gates", release: release}.run(t)
		if err == nil || !strings.Contains(out, "plays Kubernetes 1.34 to 1.37") {
			t.Errorf("%q: %v: %s", release, err, out)
		}
	}
}

func generateNames(disturb bool) {
	if disturb {
		simruntime.NewProcess("other").Go(func() { _, _ = utilrand.String(5), uuid.NewUUID() })
	}
	time.Sleep(time.Second)
	simruntime.NewProcess("watched").Go(func() { fmt.Println(utilrand.String(10), uuid.NewUUID()) })
	time.Sleep(time.Second)
}

func TestNamesComeFromTheProcessAndTheSeed(t *testing.T) {
	calm := child{"names", virtual.Built, 1, false}.trace(t)
	disturbed := child{"names", virtual.Built, 1, true}.trace(t)
	reseeded := child{"names", virtual.Built, 2, false}.trace(t)
	if calm != disturbed || calm[:10] == reseeded[:10] || calm[10:] == reseeded[10:] {
		t.Errorf("alone: %sbeside another process: %swith another seed: %s", calm, disturbed, reseeded)
	}
}

func failInALoop(bool) {
	for _, key := range []string{"a", "b"} {
		simruntime.NewProcess(key).Go(func() {
			for range 2 {
				utilruntime.HandleError(os.ErrNotExist)
			}
			say("done")
		})
	}
	time.Sleep(time.Second)
}

func TestErrorsAreThrottledByProcess(t *testing.T) {
	wantLines(t, child{program: "errors", release: virtual.Built}.trace(t), "00:00:00.001 a done", "00:00:00.001 b done", "file does not exist")
}

func logFatal(bool) {
	simruntime.NewProcess("fatal").Go(func() { klog.Fatal("giving up") })
	simruntime.NewProcess("flush").Go(func() { klog.FlushAndExit(klog.ExitFlushTimeout, 1) })
	time.Sleep(time.Second)
	klog.Info("still logging")
}

func TestKlogEndsOnlyItsProcess(t *testing.T) {
	wantLines(t, child{program: "fatal", release: virtual.Built}.trace(t), "giving up", "CRASH fatal 255", "CRASH flush 1", "still logging")
}

func TestComponentsReplayInEachRelease(t *testing.T) {
	for i, release := range virtual.Releases() {
		t.Run(string(release), func(t *testing.T) {
			c := child{program: "components", release: release, seed: uint64(i)}
			calm := c.trace(t)
			wantLines(t, calm, "node-1 runs 1", "node-2 runs 1", "bindings 1", "replicas 1")
			if strings.Contains(calm, "CRASH") {
				t.Errorf("a component crashed:\n%s", calm)
			}
			c.disturb = true
			disturbed := strings.Split(c.trace(t), "\n")
			for i, line := range strings.Split(calm, "\n") {
				if i >= len(disturbed) || line != disturbed[i] {
					t.Fatalf("under collection, the trace parts at line %d:\n%s\n%q", i+1, line, disturbed[i:min(i+1, len(disturbed))])
				}
			}
		})
	}
}
