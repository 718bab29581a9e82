// Package operator runs unmodified controller-runtime and client-go code against the
// simulated cluster, from an ordinary Go test.
//
// The real manager, client, cache, work queue and reconcilers run on virtual time,
// with no cluster and no socket. A scenario file supplies the objects and the steps;
// custom resources arrive through its manifests and apply steps. docs/operators.md is
// the guide, and lists the limits.
//
// Runs take turns within a process, since each seeds math/rand.
package operator

import (
	"context"
	"os"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"example.com/simrun/model"
	"example.com/simrun/scenarios/spec"
)

// Operator is a user's operator, and how to judge it.
type Operator struct {
	// Name makes its process operator/NAME, and its feeds operator/NAME/RESOURCE.
	Name string
	// Scheme is the manager's. If it is nil, client-go's is used.
	Scheme *runtime.Scheme
	// CRDs are files or folders of CustomResourceDefinitions.
	CRDs []string
	// Webhooks are files or folders of MutatingWebhookConfigurations and
	// ValidatingWebhookConfigurations. They say when to call the webhooks that Setup registers.
	Webhooks []string
	// Options, unless nil, adjusts the manager's options at every start. Leader
	// election and every server are switched off afterwards.
	Options func(*manager.Options)
	// Setup adds the controllers. It is called at every start, with a new manager, and
	// should make everything that a restart would lose.
	Setup func(manager.Manager) error
	// Start takes the place of Setup for a controller that uses client-go alone. It is
	// called at every start, and should make its clients and informers from config and
	// run until ctx ends. If it returns nil sooner, the goroutines that it started go on.
	Start func(ctx context.Context, config *rest.Config) error
	// BeforeRun, unless nil, is called before each run, and not at a restart. It is the
	// place to make what lives outside the operator, such as a fake cloud.
	BeforeRun func()
	// Logger receives the operator's logs, klog's included. By default they are dropped.
	Logger logr.Logger
	// Always and AtEnd are checks of your own, which must pass after every write and at
	// the end of a run. The one called NAME is the invariant user/NAME.
	Always, AtEnd map[string]Check

	// Skip switches off checks, for every operator of the run. The built-in ones are
	// no-panic, goes-quiet, no-stuck-deletion, no-orphan, no-namesake-delete,
	// no-excess-children and same-end-state. Without the last there is no reference run,
	// and so no no-excess-children either.
	Skip []string
	// Budget is how long [Explore] searches, in real time. The longest of the
	// operators' applies, and by default 10 s.
	Budget time.Duration
	// Out is the folder in which a failure's scenario and timeline are saved. The first
	// that is set applies, and by default testdata/failures.
	Out string

	// Ignore lists fields that same-end-state does not compare, as PATH, KIND:PATH or
	// KIND/NAME:PATH. A path is written as findings write it, and * matches anything.
	Ignore []string
	// Accept lists findings that do not fail [Explore]: each is a check's name, or what a
	// finding prints after "to accept it".
	Accept []string
	// Faults lists the families that [Explore] tries. If no operator has any, it tries all.
	Faults []Family
	// Jobs is how many processes [Explore] uses. The largest applies, and by default one.
	// Each further process runs the test again, as far as this call of Explore.
	Jobs int
}

// Check returns an error if the true state of the cluster is wrong.
type Check func(ctx context.Context, truth client.Reader) error

// replayVariable names a scenario file that [Test] and [Explore] play instead.
const replayVariable = "SIMRUN_REPLAY"

// Test plays a scenario file, and fails t with the causes and how to replay them.
func Test(t *testing.T, file string, ops ...Operator) {
	t.Helper()
	conclude(t, examine(t, file, ops, (*rig).test))
}

// Explore adds generated faults to a scenario file, and fails t with a shrunk scenario
// for each cause that it finds. It first makes the systematic runs of each [Family], and
// then tries random faults until its budget is spent.
func Explore(t *testing.T, file string, ops ...Operator) {
	t.Helper()
	conclude(t, examine(t, file, ops, (*rig).explore))
}

// Run plays a scenario and only returns the result, so that rapid can drive it. Read a
// file for it with the options [spec.KeepManifests] and [spec.WithProcesses]. It fails
// if an operator cannot start, or stops the virtual clock.
func Run(t *testing.T, s *spec.Scenario, ops ...Operator) (*model.Result, error) {
	rig, err := newRig(t, ops)
	if err != nil {
		return nil, err
	}
	return rig.run(s)
}

// verdict is what to tell a test.
type verdict struct {
	text   string
	failed bool
}

func examine(t *testing.T, file string, ops []Operator, judge func(*rig, *spec.Scenario) (verdict, error)) verdict {
	if replay := os.Getenv(replayVariable); replay != "" {
		file, judge = replay, (*rig).test
	}
	v, err := func() (verdict, error) {
		rig, err := newRig(t, ops)
		if err != nil {
			return verdict{}, err
		}
		s, err := spec.Load(file, rig.reader...)
		if err != nil {
			return verdict{}, err
		}
		return judge(rig, s)
	}()
	if err != nil {
		return verdict{text: err.Error(), failed: true}
	}
	return v
}

func conclude(t *testing.T, v verdict) {
	t.Helper()
	if v.failed {
		t.Error(v.text)
	} else {
		t.Log(v.text)
	}
}
