package operator

import (
	"context"
	cryptorand "crypto/rand"
	"errors"
	"fmt"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/simrun/model/operator/internal/example"
)

const deleteBlog = blog + "steps: [{at: 10s, delete: site.example.com/blog}]\n"

func TestNoPanic(t *testing.T) {
	inReconcile := onSite(func(_ context.Context, _ client.Client, site *example.Site) (reconcile.Result, error) {
		site.Labels["nil"] = "map"
		return done(nil)
	})
	inReconcile.Options = func(o *manager.Options) { o.Controller.RecoverPanic = new(false) }
	inHandler := operatorOf("op", func(mgr manager.Manager) error {
		return builder.ControllerManagedBy(mgr).Named("op").
			Watches(&example.Site{}, handler.EnqueueRequestsFromMapFunc(func(context.Context, client.Object) []reconcile.Request { panic("in a handler") })).
			Complete(reconcile.Func(func(context.Context, reconcile.Request) (reconcile.Result, error) { return done(nil) }))
	})
	withOwnRequests := operatorOf("op", func(mgr manager.Manager) error {
		return builder.TypedControllerManagedBy[string](mgr).Named("op").
			Watches(&example.Site{}, handler.TypedEnqueueRequestsFromMapFunc(func(context.Context, client.Object) []string { return []string{"all"} })).
			Complete(reconcile.TypedFunc[string](func(context.Context, string) (reconcile.Result, error) { panic("with a string") }))
	})
	tells(t, breaks(t, play(t, blog, inReconcile), "no-panic"), `panicked: assignment to entry in nil map \(checks_test.go:\d+\)`)
	tells(t, breaks(t, play(t, blog, inHandler), "no-panic"), `panicked: in a handler \(checks_test.go:\d+\)`)
	tells(t, breaks(t, play(t, blog, withOwnRequests), "no-panic"), `panicked: with a string \(checks_test.go:\d+\)`)
}

// counter writes the Site's status each time, after a wait, and so wakes itself.
func counter(wait time.Duration) Operator {
	return onSite(func(ctx context.Context, c client.Client, site *example.Site) (reconcile.Result, error) {
		time.Sleep(wait)
		site.Status.Ready++
		return done(c.Status().Update(ctx, site))
	})
}

func labeller(name string) Operator {
	op := onSite(func(ctx context.Context, c client.Client, site *example.Site) (reconcile.Result, error) {
		site.Labels = map[string]string{"boss": name}
		return done(c.Update(ctx, site))
	})
	op.Name = name
	return op
}

func TestGoesQuiet(t *testing.T) {
	failing := func(err error) Operator {
		return onSite(func(context.Context, client.Client, *example.Site) (reconcile.Result, error) { return done(err) })
	}
	polling := onSite(func(context.Context, client.Client, *example.Site) (reconcile.Result, error) {
		return reconcile.Result{RequeueAfter: time.Second}, nil
	})
	tells(t, breaks(t, play(t, blog, counter(0)), "goes-quiet"), `hot loop: it has reconciled site.example.com/blog \d+ times`)
	tells(t, breaks(t, play(t, twoSites+"settings: {settle: 3m}", counter(500*time.Millisecond)), "goes-quiet"), `is still writing`)
	tells(t, breaks(t, play(t, blog, labeller("one"), labeller("two")), "goes-quiet"), `hot loop`)
	tells(t, breaks(t, play(t, blog, failing(errors.New("no luck"))), "goes-quiet"), `still fails to reconcile site.example.com/blog: no luck`)
	breaks(t, play(t, blog, labeller("alone")))
	breaks(t, play(t, blog, failing(reconcile.TerminalError(errors.New("hopeless")))))
	breaks(t, play(t, blog, polling))
}

// The operator goes on making children for a Site that has gone, and the garbage
// collector goes on deleting them, until the cache recovers.
func TestALoopThatLastsOnlyWhileACacheLagsIsNotHot(t *testing.T) {
	breaks(t, play(t, blog+`steps:
  - {at: 10s, delay: operator/op/sites, for: 15s}
  - {at: 10s, delete: site.example.com/blog}`, operatorOf("op", func(mgr manager.Manager) error {
		c := mgr.GetClient()
		return builder.ControllerManagedBy(mgr).For(&example.Site{}).Owns(&corev1.ConfigMap{}).Complete(reconcile.AsReconciler(c, siteReconciler{c,
			func(ctx context.Context, c client.Client, site *example.Site) (reconcile.Result, error) {
				child := configMap("child")
				return done(errors.Join(controllerutil.SetControllerReference(site, child, c.Scheme()), client.IgnoreAlreadyExists(c.Create(ctx, child))))
			}}))
	})))
}

func TestARunWaitsForARequeue(t *testing.T) {
	op := onSite(func(ctx context.Context, c client.Client, site *example.Site) (reconcile.Result, error) {
		if wait := time.Until(time.Date(2000, 1, 1, 0, 5, 0, 0, time.UTC)); wait > 0 {
			return reconcile.Result{RequeueAfter: wait}, nil
		}
		return done(client.IgnoreNotFound(c.Delete(ctx, site)))
	})
	op.AtEnd = map[string]Check{"expired": func(ctx context.Context, truth client.Reader) error {
		if err := truth.Get(ctx, client.ObjectKey{Namespace: "default", Name: "blog"}, &example.Site{}); !apierrors.IsNotFound(err) {
			return fmt.Errorf("the Site has not expired (%w)", err)
		}
		return nil
	}}
	breaks(t, play(t, blog, op))
}

func TestNoStuckDeletion(t *testing.T) {
	op := onSite(func(ctx context.Context, c client.Client, site *example.Site) (reconcile.Result, error) {
		controllerutil.AddFinalizer(site, "example.com/forever")
		return done(c.Update(ctx, site))
	})
	tells(t, breaks(t, play(t, deleteBlog, op), "no-stuck-deletion"), `still terminating, held by example.com/forever`)
	breaks(t, play(t, deleteBlog, sites(example.Mended)))
	op.Skip = []string{"user/no-stuck-deletion"}
	breaks(t, play(t, deleteBlog, op))
}

func TestNoOrphan(t *testing.T) {
	shared := onSite(func(ctx context.Context, c client.Client, _ *example.Site) (reconcile.Result, error) {
		_, err := controllerutil.CreateOrUpdate(ctx, c, configMap("shared"), func() error { return nil })
		return done(err)
	})
	const another = "{at: 5s, create: {apiVersion: example.com/v1, kind: Site, metadata: {name: shop}}}"
	tells(t, breaks(t, play(t, deleteBlog, shared), "no-orphan"), `configmap/shared is still there, though site.example.com/blog`)
	breaks(t, play(t, blog+"steps: ["+another+", {at: 10s, delete: site.example.com/blog}]", shared))
	breaks(t, play(t, blog+"steps: [{at: 10s, delete: site.example.com/blog, cascade: orphan}]", sites(example.Mended)))
}

// After a restart, a lagging server shows the operator a Site that is long gone, and it
// cleans up after that one by name.
func TestNoNamesakeDeleteOfAnOwner(t *testing.T) {
	op := sites(example.Mended)
	op.Skip = []string{"same-end-state"}
	text := blog + `steps:
  - {at: 10s, pause: operator/sites, for: 5s}
  - {at: 10s, delete: site.example.com/blog}
  - {at: 20s, create: ` + blogSite + `}
  - {at: 30s, restart: operator/sites}
`
	breaks(t, play(t, text, op))
	tells(t, breaks(t, play(t, text+"  - {at: 30s, stale: operator/sites/sites, by: 19s, for: 2s}", op), "no-namesake-delete"),
		`reads site.example.com/blog from a stale cache, which has an earlier namesake`, `deleted configmap/directory/blog.default at reconciler.go:\d+`)
}

// once makes a ConfigMap with a generated name, and notes that name on the Site.
func once(data func() string) Operator {
	return onSite(func(ctx context.Context, c client.Client, site *example.Site) (reconcile.Result, error) {
		if site.Status.Server != "" {
			return done(nil)
		}
		made := configMap("", "value", data(), "time", time.Now().Format(time.RFC3339Nano), "owner", string(site.UID))
		made.GenerateName, made.OwnerReferences = "made", []metav1.OwnerReference{{APIVersion: "example.com/v1", Kind: "Site", Name: site.Name, UID: site.UID}}
		if err := c.Create(ctx, made); err != nil {
			return done(err)
		}
		site.Status.Server = made.Name
		return done(c.Status().Update(ctx, site))
	})
}

func TestSameEndState(t *testing.T) {
	const late = blog + "steps: [{at: 0s, restart: operator/op, for: 30s}]"
	constant := func() string { return "fixed" }
	breaks(t, play(t, late, once(constant)))
	breaks(t, play(t, late, once(cryptorand.Text)))
	tells(t, breaks(t, play(t, late, once(func() string { return fmt.Sprint(time.Now().Second() > 10) })), "same-end-state"),
		`data.value of configmap/made\* is "true", and "false" in a run with no fault`)
	tells(t, breaks(t, play(t, blog+"steps: [{at: 0s, fail: operator/op, verb: create, applied: true}]", once(constant)), "same-end-state"),
		`loses the replies`, `there are 2 of configmap/made\*, and 1`)
}

// The operator is down, so the first Site is still terminating, and the second is
// refused. That is another scenario, not another ending.
func TestEndStatesOfDifferentActionsAreNotCompared(t *testing.T) {
	breaks(t, play(t, blog+`steps:
  - {at: 10s, restart: operator/sites, for: 10s}
  - {at: 10s, delete: site.example.com/blog}
  - {at: 15s, create: `+blogSite+"}", sites(example.Mended)))
}

func atMostOneAccount(ctx context.Context, truth client.Reader) error {
	var accounts corev1.ServiceAccountList
	if err := truth.List(ctx, &accounts); err != nil || len(accounts.Items) <= 1 {
		return err
	}
	return fmt.Errorf("there are %d accounts", len(accounts.Items))
}

func TestUsersChecks(t *testing.T) {
	const lag = blog + "steps: [{when: {event: api.created, object: serviceaccount/*}, delay: operator/sites/serviceaccounts, for: 1s}]"
	op := sites(example.DuplicateChildren)
	op.Skip = []string{"same-end-state"}
	op.Always, op.AtEnd = map[string]Check{"one-account": atMostOneAccount}, map[string]Check{"one-left": atMostOneAccount}
	tells(t, breaks(t, play(t, lag, op), "one-account", "one-left"),
		`delays`, `from a stale cache`, `creates serviceaccount/\S+ \(reconciler.go:\d+\)\nthere are 2 accounts`, `there are \d accounts`)
	op.Setup = sites(example.Mended).Setup
	breaks(t, play(t, lag, op))
	op.AtEnd["careless"] = func(context.Context, client.Reader) error { panic("oops") }
	tells(t, breaks(t, play(t, blog, op), "careless"), `the check panicked: oops`)
}

// Without the Site, the check would fail too, but for no reason worth telling.
func TestShrinkingKeepsWhatACheckLooksFor(t *testing.T) {
	op := sites(example.HalfDone)
	op.Out, op.Budget, op.Skip = t.TempDir(), 5*time.Minute, []string{"same-end-state"}
	op.Faults = []Family{Crashes}
	op.AtEnd = map[string]Check{"has-settings": func(ctx context.Context, truth client.Reader) error {
		return truth.Get(ctx, client.ObjectKey{Namespace: "default", Name: "blog"}, &corev1.ConfigMap{})
	}}
	tells(t, examine(t, write(t, head+blog), []Operator{op}, (*rig).explore).text, `broke user/has-settings; shrunk to 1 step`, `dies part-way`)
}
