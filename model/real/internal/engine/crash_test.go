package engine

import (
	"context"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"testing"
	"time"

	"k8s.io/klog/v2"
	upstream "k8s.io/kubernetes/pkg/controller"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/internal/controller"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// alone reports whether the test has a program to itself, as a run needs. If not, it
// runs the test in one.
func alone(t *testing.T) bool {
	t.Helper()
	const variable = "SIMRUN_TEST_ALONE"
	if os.Getenv(variable) != "" {
		return true
	}
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run", "^"+t.Name()+"$")
	child.Env = append(os.Environ(), variable+"=1")
	out, err := child.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return false
}

// brittle adds a controller whose first life crashes.
type brittle struct {
	*kubernetes
	after time.Duration
	crash func()
}

func (b brittle) Controllers() []*controller.Definition {
	const name = "brittle-controller"
	return append(b.kubernetes.Controllers(), &controller.Definition{Name: name, Install: func(host *controller.Host) controller.Starter {
		program, lives := b.world.NewProgram(name), 0
		return func(bool) controller.Controller {
			lives++
			program.NewLife(host.Process.Thread(), host.Client, host.Adopt).Go(func(context.Context) {
				if lives == 1 {
					time.Sleep(b.after)
					b.crash()
				}
			})
			return idle{}
		}
	}})
}

type idle struct{}

func (idle) Caches() []api.Cache    { return nil }
func (idle) Current() bool          { return true }
func (idle) Idle() bool             { return true }
func (idle) Retrying(*api.Key) bool { return false }

// A crash is a finding though no check is asked for. It takes the whole controller
// manager down, which comes back and does its work.
func TestCrashBreaksNoCrash(t *testing.T) {
	dereferencesNil := func() { upstream.IsPodActive(nil) }
	exits := func() {
		upstream.NewControllerExpectations().SatisfiedExpectations(klog.New(exiting{klog.Background().GetSink()}), "key")
	}
	for name, c := range map[string]struct {
		brittle
		want string
	}{
		"panic":            {brittle{after: 30 * time.Second, crash: dereferencesNil}, `panicked \(.*nil pointer.*\) at \w+ \(pkg/controller/controller_utils.go:\d+\)`},
		"exit":             {brittle{after: 30 * time.Second, crash: exits}, `exited with status 3 at .*SatisfiedExpectations \(pkg/controller/controller_utils.go:\d+\)`},
		"before the start": {brittle{crash: dereferencesNil}, `panicked`},
	} {
		t.Run(name, func(t *testing.T) {
			if !alone(t) {
				return
			}
			s, err := spec.Parse("crash.yaml", []byte(`
apiVersion: simrun/v1
kind: Scenario
replicaSets: [{name: web, replicas: 1}]
steps:
  - {at: 50s, set: rs/web, replicas: 2}
  - {at: 70s, expect: rs/web, ready: 2}
`))
			if err != nil {
				t.Fatal(err)
			}
			trace := &sim.Trace{}
			options := cluster.Options{Settings: spec.Modern.Settings(), Chooser: sim.Seed(1), Trace: trace}
			outcome := play(s, options, Request{Release: "1.37", Dir: t.TempDir()}, func(k *kubernetes) cluster.Kubernetes {
				c.kubernetes = k
				return c.brittle
			})
			if outcome.Err != nil || len(outcome.Findings) != 1 || outcome.Findings[0].Invariant != spec.NoCrash {
				t.Fatalf("got %+v (%v), want one crash", outcome.Findings, outcome.Err)
			}
			if got := outcome.Findings[0].Message; !regexp.MustCompile("^brittle-controller " + c.want).MatchString(got) {
				t.Errorf("the message is %q", got)
			}
			if !slices.ContainsFunc(trace.Events, func(e sim.Event) bool {
				return e.Kind == sim.Kind(spec.ProcessStarted) && e.Actor == spec.ReplicaSetController
			}) {
				t.Error("the ReplicaSet controller outlived the crash of its program")
			}
		})
	}
}

// exiting is a logger that exits when upstream's code uses it.
type exiting struct{ klog.LogSink }

func (exiting) Init(klog.RuntimeInfo) {}

func (exiting) Enabled(int) bool {
	os.Exit(3)
	return false
}
