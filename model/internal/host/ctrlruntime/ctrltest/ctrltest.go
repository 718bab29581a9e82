// Package ctrltest plays a scenario with one small operator, for the tests of the
// packages that run operators and judge them.
package ctrltest

import (
	"context"
	"sync"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/apiserver/rest"
	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/internal/host/bubble"
	"example.com/simrun/model/internal/host/ctrlruntime"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// Name is that of the operator's process.
const Name = "operator/op"

// Secret is the manifest of secret/s, which the operator reconciles.
const Secret = "{apiVersion: v1, kind: Secret, metadata: {name: s}}"

var served = sync.OnceValues(func() (ctrlruntime.API, error) { return ctrlruntime.NewAPI(nil) })

// Reconciler reconciles a Secret, which is nil if the cache lacks it.
type Reconciler func(context.Context, client.Client, *corev1.Secret) error

// ConfigMap is something for a Reconciler to write.
func ConfigMap(name string) *corev1.ConfigMap {
	return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: spec.DefaultNamespace, Name: name}}
}

// Play makes one recorded run of a scenario's text, less its first two lines. attach
// must give the process's world an observer.
func Play(t *testing.T, text string, fn Reconciler, attach func(*cluster.Stage, *ctrlruntime.Process)) (*cluster.Outcome, *sim.Trace) {
	t.Helper()
	s, err := spec.Parse("test.yaml", []byte("apiVersion: simrun/v1\nkind: Scenario\n"+text), spec.KeepManifests(), spec.WithProcesses(Name))
	if err != nil {
		t.Fatal(err)
	}
	kinds, err := served()
	if err != nil {
		t.Fatal(err)
	}
	x, trace := &extension{World: ctrlruntime.NewWorld(kinds), fn: fn, attach: attach}, &sim.Trace{}
	var outcome *cluster.Outcome
	leaked, err := bubble.Play(t, func(b *bubble.Bubble) {
		x.Bubble = b
		outcome = cluster.Play(context.Background(), s, cluster.Options{Settings: s.Base.Settings(), Chooser: sim.Seed(1), Trace: trace, Extension: x})
		x.process.Close()
	})
	if leaked || err != nil {
		t.Fatalf("leaked: %t; error: %v", leaked, err)
	}
	if outcome.Err != nil || x.process.Exit() != nil {
		t.Fatalf("the run ended with %v, and the operator with %v", outcome.Err, x.process.Exit())
	}
	return outcome, trace
}

type extension struct {
	ctrlruntime.World
	fn      Reconciler
	attach  func(*cluster.Stage, *ctrlruntime.Process)
	process *ctrlruntime.Process
}

func (x *extension) Attach(stage *cluster.Stage) {
	x.Kernel, x.Store, x.Server = stage.Kernel, stage.Store, rest.New(stage.Kernel, stage.Store, x.Catalog)
	x.Bubble.Attach(x.Kernel)
	x.process = ctrlruntime.New(&x.World, ctrlruntime.Program{Name: Name, Scheme: scheme.Scheme, Setup: x.setup})
	stage.SetClock(x.Bubble)
	stage.SetFront(front{x.Server, x.Catalog})
	stage.AddGuest(x.process)
	x.attach(stage, x.process)
	x.Prepare()
}

func (x *extension) setup(mgr manager.Manager) error {
	c := mgr.GetClient()
	return builder.ControllerManagedBy(mgr).For(&corev1.Secret{}).Complete(reconcile.Func(
		func(ctx context.Context, r reconcile.Request) (reconcile.Result, error) {
			secret := &corev1.Secret{}
			err := c.Get(ctx, r.NamespacedName, secret)
			if client.IgnoreNotFound(err) != nil {
				return reconcile.Result{}, err
			}
			if err != nil {
				secret = nil
			}
			return reconcile.Result{}, x.fn(ctx, c, secret)
		}))
}

type front struct {
	*rest.Server
	catalog *rest.Catalog
}

func (f front) Merge(by api.Author, ref spec.Ref, patch spec.SetFields) error {
	return f.Patch(by, ref, patch)
}

func (f front) Resolve(ref spec.Ref) spec.Ref { return f.catalog.Scope(ref) }
