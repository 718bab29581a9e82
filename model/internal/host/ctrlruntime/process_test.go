package ctrlruntime_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/internal/host/ctrlruntime"
	"example.com/simrun/model/internal/host/ctrlruntime/ctrltest"
)

const secret = "objects: [" + ctrltest.Secret + "]\n"

type observer struct {
	finished, crashed []*ctrlruntime.Reconcile
	panics            []ctrlruntime.Panic
	writes            []*ctrlruntime.Write
}

func (o *observer) Reconciled(r *ctrlruntime.Reconcile) { o.finished = append(o.finished, r) }
func (o *observer) Crashed(r *ctrlruntime.Reconcile)    { o.crashed = append(o.crashed, r) }
func (o *observer) Panicked(_ *ctrlruntime.Process, _ *ctrlruntime.Reconcile, p ctrlruntime.Panic) {
	o.panics = append(o.panics, p)
}

func observe(t *testing.T, text string, fn ctrltest.Reconciler) *observer {
	t.Helper()
	o := &observer{}
	ctrltest.Play(t, text, fn, func(stage *cluster.Stage, p *ctrlruntime.Process) {
		p.Observer = o
		stage.Store.Observe(func(api.Author, *api.Change) {
			if p.Writing != nil {
				o.writes = append(o.writes, p.Writing)
			}
		})
	})
	return o
}

func TestAWriteIsTracedToItsReconcileWithOrWithoutItsContext(t *testing.T) {
	o := observe(t, secret+"steps: [{at: 5s, delete: secret/s}]", func(ctx context.Context, c client.Client, s *corev1.Secret) error {
		if s == nil {
			return nil
		}
		return errors.Join(c.Create(ctx, ctrltest.ConfigMap("a")), c.Create(context.Background(), ctrltest.ConfigMap("b")))
	})
	if len(o.finished) != 2 || len(o.writes) != 2 {
		t.Fatalf("%d reconciles made %d writes", len(o.finished), len(o.writes))
	}
	r := o.finished[0]
	if r.Name != "secret/s" || !r.Changed || r.Stale != nil || o.finished[1].Changed {
		t.Errorf("the reconciles are %+v and %+v", r, o.finished[1])
	}
	for _, w := range o.writes {
		if w.Reconcile != r || !strings.HasPrefix(w.Site, "process_test.go:") {
			t.Errorf("a write is %+v", w)
		}
	}
}

func TestAReadOfAStaleCacheIsNoted(t *testing.T) {
	o := observe(t, secret+"steps: [{at: 2s, delay: operator/op/configmaps, for: 20s}]", func(ctx context.Context, c client.Client, _ *corev1.Secret) error {
		var list corev1.ConfigMapList
		err := c.List(ctx, &list)
		time.Sleep(5 * time.Second)
		return errors.Join(err, c.Create(ctx, ctrltest.ConfigMap("a")), c.List(ctx, &list), c.Create(ctx, ctrltest.ConfigMap("b")))
	})
	if len(o.writes) != 2 || o.writes[0].Stale != nil || o.writes[1].Stale == nil {
		t.Fatalf("the writes are %+v", o.writes)
	}
	if s := o.writes[1].Stale; s.Believed() != "configmap/a does not exist" || !strings.HasPrefix(s.Truth(), "configmap/a exists") {
		t.Errorf("it believed that %s, while %s", s.Believed(), s.Truth())
	}
}

func TestARestartEndsAReconcileWhereItStands(t *testing.T) {
	var errs []error
	o := observe(t, secret+"steps: [{at: 2s, restart: operator/op}]", func(ctx context.Context, c client.Client, _ *corev1.Secret) error {
		time.Sleep(5 * time.Second)
		// client-go would turn a cancelled context away before it came to a gate.
		errs = append(errs, c.Create(context.WithoutCancel(ctx), ctrltest.ConfigMap("a")))
		return nil
	})
	if len(o.crashed) != 1 || len(o.finished) != 1 || !slices.Equal(errs, []error{nil}) {
		t.Errorf("%d crashed and %d finished, after creations that gave %v", len(o.crashed), len(o.finished), errs)
	}
}

func TestAPanicIsReportedAndRetried(t *testing.T) {
	calls := 0
	o := observe(t, secret, func(context.Context, client.Client, *corev1.Secret) error {
		calls++
		if calls == 1 {
			panic("once")
		}
		return nil
	})
	if len(o.panics) != 1 || !strings.HasPrefix(o.panics[0].String(), "panicked: once (process_test.go:") {
		t.Errorf("the panics are %v", o.panics)
	}
	if len(o.finished) != 2 || !o.finished[0].Again || o.finished[1].Again {
		t.Errorf("the reconciles are %+v", o.finished)
	}
}
