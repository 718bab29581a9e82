package operator

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/simrun/model/operator/internal/example"
)

// owning is onSite for an operator that also watches its ConfigMaps.
func owning(fn siteFunc) Operator {
	return operatorOf("op", func(mgr manager.Manager) error {
		c := mgr.GetClient()
		return builder.ControllerManagedBy(mgr).For(&example.Site{}).Owns(&corev1.ConfigMap{}).Complete(reconcile.AsReconciler(c, siteReconciler{c, fn}))
	})
}

func adopt(ctx context.Context, c client.Client, site *example.Site, child *corev1.ConfigMap) error {
	return errors.Join(controllerutil.SetControllerReference(site, child, c.Scheme()), client.IgnoreAlreadyExists(c.Create(ctx, child)))
}

// keeps makes one ConfigMap, and never changes it.
func keeps(child func(*example.Site) *corev1.ConfigMap) Operator {
	return onSite(func(ctx context.Context, c client.Client, site *example.Site) (reconcile.Result, error) {
		return done(adopt(ctx, c, site, child(site)))
	})
}

// lateSite gives the Site another UID than in the reference run, whose operator has made an object by then.
const lateSite = "objects: [{apiVersion: example.com/v1, kind: Site, metadata: {name: shop}}]\n" +
	"steps: [{at: 0s, restart: operator/op, for: 30s}, {at: 10s, create: " + blogSite + "}]"

func TestWhatVariesWithNoFaultIsLearnt(t *testing.T) {
	hash := func(site *example.Site) string { return fmt.Sprintf("%.4x", sha256.Sum256([]byte(site.UID))) }
	for name, child := range map[string]func(*example.Site) *corev1.ConfigMap{
		"a value": func(s *example.Site) *corev1.ConfigMap { return configMap(s.Name, "hash", hash(s)) },
		"a key":   func(s *example.Site) *corev1.ConfigMap { return configMap(s.Name, hash(s), "") },
		"a name":  func(s *example.Site) *corev1.ConfigMap { return configMap("c" + hash(s)) },
		"the time": func(s *example.Site) *corev1.ConfigMap {
			return configMap(s.Name, "at", time.Now().Format(time.RFC1123))
		},
	} {
		t.Run(name, func(t *testing.T) { breaks(t, play(t, lateSite, keeps(child))) })
	}
}

// As with the order of a small map, most runs agree.
func TestWhatVariesSeldomIsLearnt(t *testing.T) {
	var runs int
	op := keeps(func(s *example.Site) *corev1.ConfigMap {
		runs++
		return configMap(s.Name, "order", fmt.Sprint(runs%12 == 2))
	})
	breaks(t, play(t, blog, op))
}

func TestASecretIsComparedByWhatItHoldsAndNeverShown(t *testing.T) {
	const late = blog + "steps: [{at: 0s, restart: operator/op, for: 50s}]"
	holding := func(layout string) Operator {
		return onSite(func(ctx context.Context, c client.Client, _ *example.Site) (reconcile.Result, error) {
			at := time.Now().Round(time.Minute).Format(layout)
			return done(client.IgnoreAlreadyExists(c.Create(ctx, &corev1.Secret{ObjectMeta: configMap("s").ObjectMeta, Data: map[string][]byte{"at": []byte(at)}})))
		})
	}
	breaks(t, play(t, late, holding(time.RFC3339)))
	tells(t, breaks(t, play(t, late, holding("minute 4")), "same-end-state"), `data.at of secret/s is not as in a run with no fault\n`)
}

func TestIgnore(t *testing.T) {
	const late = blog + "steps: [{at: 0s, restart: operator/op, for: 30s}]"
	op := keeps(func(s *example.Site) *corev1.ConfigMap {
		return configMap(s.Name, "late", fmt.Sprint(time.Now().Second() > 10))
	})
	for _, path := range []string{"data.late", "data", "*.late", "ConfigMap:data.l*", "configmap/bl*:data", "configmap/blog:*"} {
		op.Ignore = []string{path}
		breaks(t, play(t, late, op))
	}
	op.Ignore = []string{"data.lat", "secret:data", "configmap/shop:*"}
	breaks(t, play(t, late, op), "same-end-state")
}

// restarter marks its settings as changed in a second write, which only the change leads to.
func restarter(atomic bool) Operator {
	return owning(func(ctx context.Context, c client.Client, site *example.Site) (reconcile.Result, error) {
		want, have := configMap("settings", "replicas", fmt.Sprint(site.Spec.Replicas)), &corev1.ConfigMap{}
		err := c.Get(ctx, client.ObjectKeyFromObject(want), have)
		if apierrors.IsNotFound(err) {
			return done(adopt(ctx, c, site, want))
		}
		if err != nil || have.Data["replicas"] == want.Data["replicas"] {
			return done(err)
		}
		have.Data = want.Data
		if !atomic {
			err = c.Update(ctx, have)
		}
		have.Annotations = map[string]string{"changed": time.Now().Format(time.RFC3339)}
		return done(errors.Join(err, c.Update(ctx, have)))
	})
}

const resized = "steps:\n  - {at: 1s, create: " + blogSite + "}\n  - {at: 20s, set: site.example.com/blog, spec: {replicas: 2}}\n"

// An operator that is down for both actions sees no change, and rightly marks none.
func TestActionsThatAreSeenAtOnceMayEndOtherwise(t *testing.T) {
	breaks(t, play(t, resized+"  - {at: 0s, restart: operator/op, for: 30s}", restarter(false)))
	tells(t, breaks(t, play(t, resized+"  - {when: {event: api.updated, actor: operator/op}, restart: operator/op}", restarter(false)), "same-end-state"),
		`sets .* on site.example.com/blog`, `updates configmap/settings`, `dies part-way`, `metadata.annotations.changed of configmap/settings is unset`)
}

// replicator keeps a ConfigMap for each replica. With generated names, a lagging cache has it
// make too many, which it then removes.
func replicator(generated bool) Operator {
	return owning(func(ctx context.Context, c client.Client, site *example.Site) (reconcile.Result, error) {
		var have corev1.ConfigMapList
		if err := c.List(ctx, &have); err != nil {
			return done(err)
		}
		want := int(site.Spec.Replicas)
		if len(have.Items) > want {
			return done(client.IgnoreNotFound(c.Delete(ctx, &have.Items[len(have.Items)-1])))
		}
		for i := len(have.Items); i < want; i++ {
			child := configMap(fmt.Sprintf("%s-%02d", site.Name, i))
			if generated {
				child.Name, child.GenerateName = "", site.Name+"-"
			}
			if err := adopt(ctx, c, site, child); err != nil {
				return done(err)
			}
		}
		return done(nil)
	})
}

func TestNoExcessChildren(t *testing.T) {
	const lag = resized + "  - {at: 20s, delay: operator/op/configmaps, for: 5s}\n  - {at: 21s, set: site.example.com/blog, spec: {replicas: 3}}"
	op := replicator(true)
	tells(t, breaks(t, play(t, lag, op), "no-excess-children"),
		`stale cache`, `creates configmap/blog-`, `deletes configmap/blog-`, `for 4s, there were up to \d of configmap for site.example.com/blog, and never more than 3`)
	breaks(t, play(t, lag, replicator(false)))
	breaks(t, play(t, resized+"  - {at: 20s, fail: operator/op, verb: create, applied: true}", op))
	op.Skip = []string{"no-excess-children"}
	breaks(t, play(t, lag, op))
}

func TestAStorySaysWhoDeletedWhatIsMissing(t *testing.T) {
	op := owning(func(ctx context.Context, c client.Client, _ *example.Site) (reconcile.Result, error) {
		return done(c.Get(ctx, client.ObjectKey{Namespace: "default", Name: "needed"}, &corev1.Secret{}))
	})
	thief := onSite(func(ctx context.Context, c client.Client, _ *example.Site) (reconcile.Result, error) {
		secret := &corev1.Secret{ObjectMeta: configMap("needed").ObjectMeta}
		return done(client.IgnoreNotFound(c.Delete(ctx, secret)))
	})
	thief.Name = "thief"
	got := play(t, "objects: [{apiVersion: v1, kind: Secret, metadata: {name: needed}}]\n"+resized, op, thief)
	tells(t, breaks(t, got, "goes-quiet"), `deletes secret/needed \(reference_test.go:\d+\)`, `sets .* on site.example.com/blog`, `reconciles site.example.com/blog`, `"needed" not found`)
}

// ticker makes a ConfigMap each minute, and keeps the last two. If it bears grudges, a
// failure to make one stays in its status for good.
func ticker(grudges bool) Operator {
	return owning(func(ctx context.Context, c client.Client, site *example.Site) (reconcile.Result, error) {
		minute, made := time.Now().Truncate(time.Minute), corev1.ConfigMapList{}
		next := reconcile.Result{RequeueAfter: time.Until(minute.Add(time.Minute))}
		if err := c.List(ctx, &made); err != nil || (minute.Hour() == 0 && minute.Minute() == 0) {
			return next, err
		}
		name := fmt.Sprint("tick-", minute.Unix())
		if n := len(made.Items); n > 2 {
			return next, client.IgnoreNotFound(c.Delete(ctx, &made.Items[0]))
		} else if n > 0 && made.Items[n-1].Name == name {
			return next, nil
		}
		err := adopt(ctx, c, site, configMap(name))
		if err != nil && grudges {
			site.Status.Server = "degraded"
			err = errors.Join(err, c.Status().Update(ctx, site))
		}
		return next, err
	})
}

func TestAnOperatorThatActsByTheClock(t *testing.T) {
	file := write(t, head+blog)
	sound := searched(t, file, ticker(false), 0)
	tells(t, sound.summary(), `no finding`, `\d+ runs stopped early, having rejoined the reference`)

	op := ticker(true)
	op.Faults = []Family{FailedWrites}
	x := searched(t, file, op, 0)
	if len(x.causes) != 1 {
		t.Fatal(x.summary())
	}
	tells(t, x.causes[0].story, `request to create configmaps .* failed`, `updates site.example.com/blog`, `status.server of site.example.com/blog is "degraded", and unset`)

	op.AtEnd = map[string]Check{"any": func(context.Context, client.Reader) error { return nil }}
	if summary := searched(t, file, op, 0).summary(); strings.Contains(summary, "stopped early") {
		t.Errorf("a user's check was judged early: %s", summary)
	}
}
