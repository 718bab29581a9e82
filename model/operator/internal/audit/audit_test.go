package audit

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/internal/host/ctrlruntime"
	"example.com/simrun/model/internal/host/ctrlruntime/ctrltest"
	"example.com/simrun/scenarios/spec"
)

const (
	secret  = "objects: [" + ctrltest.Secret + "]\n"
	deleted = secret + "steps: [{at: 5s, delete: secret/s}]"
)

// judge plays a scenario, and puts each finding as "INVARIANT OBJECT: CLASS".
func judge(t *testing.T, text string, fn ctrltest.Reconciler, config Config, checks ...Check) (findings []string, history *History) {
	t.Helper()
	outcome, _ := ctrltest.Play(t, text, fn, func(stage *cluster.Stage, p *ctrlruntime.Process) {
		history = NewHistory(p.World)
		history.Add(p, checks)
		err := AddCheckers(stage.Judge, history, config)
		if err != nil {
			t.Error(err)
		}
	})
	for _, f := range outcome.Findings {
		findings = append(findings, fmt.Sprintf("%s %s: %.15s", f.Invariant, f.Object, f.Class))
	}
	return findings, history
}

func same(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("found %q, want %q", got, want)
	}
}

// creates makes ConfigMaps for a Secret, and never removes them.
func creates(objects ...*corev1.ConfigMap) ctrltest.Reconciler {
	return func(ctx context.Context, c client.Client, s *corev1.Secret) (err error) {
		for i := 0; s != nil && i < len(objects); i++ {
			err = errors.Join(err, client.IgnoreAlreadyExists(c.Create(ctx, objects[i].DeepCopy())))
		}
		return err
	}
}

// litters leaves the orphans a and c, and b stuck between them.
func litters(ctx context.Context, c client.Client, s *corev1.Secret) error {
	held := ctrltest.ConfigMap("b")
	if s == nil {
		return c.Delete(ctx, held)
	}
	held.Finalizers = []string{"example.com/hold"}
	return creates(ctrltest.ConfigMap("a"), held, ctrltest.ConfigMap("c"))(ctx, c, s)
}

// borrows makes a and b, and later removes b.
func borrows(ctx context.Context, c client.Client, s *corev1.Secret) error {
	err := creates(ctrltest.ConfigMap("a"), ctrltest.ConfigMap("b"))(ctx, c, s)
	time.Sleep(2 * aWhile)
	return errors.Join(err, c.Delete(ctx, ctrltest.ConfigMap("b")))
}

func spins(ctx context.Context, c client.Client, s *corev1.Secret) error {
	time.Sleep(30 * time.Millisecond)
	s.Labels = map[string]string{"version": s.ResourceVersion}
	return c.Update(ctx, s)
}

// deletesLate cleans up after a Secret when its namesake has arrived.
func deletesLate(ctx context.Context, c client.Client, s *corev1.Secret) error {
	child := ctrltest.ConfigMap("a")
	if s == nil {
		time.Sleep(5 * time.Second)
		owner := &corev1.Secret{}
		// Outside the reconcile, so that it learns nothing of the namesake.
		done := make(chan error)
		go func() {
			err := c.Get(context.Background(), client.ObjectKey{Namespace: spec.DefaultNamespace, Name: "s"}, owner)
			done <- errors.Join(err, controllerutil.SetOwnerReference(owner, child, c.Scheme()), c.Create(context.Background(), child))
		}()
		return errors.Join(<-done, c.Delete(ctx, child))
	}
	return nil
}

func TestEachBuiltInCheckFailsAndCanBeSkipped(t *testing.T) {
	_, reference := judge(t, secret, creates(ctrltest.ConfigMap("a")), Config{})
	fails := func(context.Context, client.Client, *corev1.Secret) error { return errors.New("no") }
	panics := func(context.Context, client.Client, *corev1.Secret) error { panic("no") }
	recreated := secret + "steps: [{at: 5s, delete: secret/s}, {at: 7s, create: " + ctrltest.Secret + "}]"
	tested := map[spec.Invariant]bool{}
	for _, test := range []struct {
		invariant spec.Invariant
		text      string
		fn        ctrltest.Reconciler
		config    Config
		want      []string
	}{
		{NoPanic, secret, panics, Config{}, []string{"user/no-panic secret/s: panics at audit"}},
		{GoesQuiet, secret, fails, Config{}, []string{"user/goes-quiet secret/s: keeps failing: "}},
		{NoStuckDeletion, deleted, litters, Config{Skip: []spec.Invariant{NoOrphan}}, []string{"user/no-stuck-deletion configmap/b: a configmap is "}},
		{NoOrphan, deleted, creates(ctrltest.ConfigMap("a")), Config{}, []string{"user/no-orphan configmap/a: a configmap out"}},
		{NoNamesakeDelete, recreated, deletesLate, Config{}, []string{"user/no-namesake-delete configmap/a: deletes a confi"}},
		{NoExcessChildren, secret, borrows, Config{Reference: reference.AsReference(0, 0)}, []string{"user/no-excess-children configmap/b: too many of con"}},
		{SameEndState, secret, creates(ctrltest.ConfigMap("b")), Config{Reference: reference.AsReference(0, 0)}, []string{
			"user/same-end-state configmap/a: too few of conf", "user/same-end-state configmap/b: too many of con",
		}},
	} {
		tested[test.invariant] = true
		t.Run(string(test.invariant), func(t *testing.T) {
			got, _ := judge(t, test.text, test.fn, test.config)
			same(t, got, test.want...)
			test.config.Skip = append(test.config.Skip, test.invariant, GoesQuiet)
			got, _ = judge(t, test.text, test.fn, test.config)
			same(t, got)
		})
	}
	for _, name := range BuiltIn() {
		if !tested[name] {
			t.Errorf("%s has no test", name)
		}
	}
}

func TestASoundOperatorBreaksNothing(t *testing.T) {
	_, reference := judge(t, secret, creates(ctrltest.ConfigMap("a")), Config{})
	got, _ := judge(t, secret+"steps: [{at: 5s, restart: operator/op}]", creates(ctrltest.ConfigMap("a")), Config{Reference: reference.AsReference(0, 0)})
	same(t, got)
}

func lacks(name string) func(context.Context, client.Reader) error {
	return func(ctx context.Context, truth client.Reader) error {
		object := ctrltest.ConfigMap(name)
		if truth.Get(ctx, client.ObjectKeyFromObject(object), object) == nil {
			return errors.New("it exists")
		}
		return nil
	}
}

func TestFindingsComeInOrderAndOnceForAnObject(t *testing.T) {
	_, reference := judge(t, deleted, creates(), Config{})
	got, _ := judge(t, deleted, litters, Config{Reference: reference.AsReference(0, 0)},
		Check{Invariant: "user/at-end", Func: lacks("c")}, Check{Invariant: "user/always", Always: true, Func: lacks("b")})
	same(t, got,
		"user/always configmap/b: fails",
		"user/no-orphan configmap/a: a configmap out",
		"user/no-stuck-deletion configmap/b: a configmap is ",
		"user/no-orphan configmap/c: a configmap out",
		"user/at-end operator/op: fails")
}

func TestAHotLoopLeavesTheEndUnjudged(t *testing.T) {
	never := Check{Invariant: "user/never", Func: func(context.Context, client.Reader) error { return errors.New("no") }}
	got, _ := judge(t, secret, spins, Config{}, never)
	same(t, got, "user/goes-quiet secret/s: a hot loop")
}
