package operator

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	utilrand "k8s.io/apimachinery/pkg/util/rand"
	applycorev1 "k8s.io/client-go/applyconfigurations/core/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/operator/internal/example"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// busy does what makes a run hard to repeat: several workers and controllers, an index,
// a handler that reads, parallel creates, retries with jitter, events, random names,
// patches, server-side apply and resyncs.
func busy() Operator {
	op := operatorOf("busy", func(mgr manager.Manager) error {
		c := mgr.GetClient()
		byOwner := func(o client.Object) []string { return []string{o.GetLabels()["for"]} }
		everySite := handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, _ client.Object) (requests []reconcile.Request) {
			var list example.SiteList
			_ = c.List(ctx, &list)
			for _, site := range list.Items {
				requests = append(requests, reconcile.Request{NamespacedName: client.ObjectKeyFromObject(&site)})
			}
			return requests
		})
		return errors.Join(
			mgr.GetFieldIndexer().IndexField(context.Background(), &corev1.ConfigMap{}, "for", byOwner),
			mgr.GetFieldIndexer().IndexField(context.Background(), &corev1.Secret{}, "for", byOwner),
			builder.ControllerManagedBy(mgr).For(&example.Site{}).Watches(&corev1.Secret{}, everySite).
				WithOptions(controller.Options{MaxConcurrentReconciles: 3}).
				Complete(reconcile.AsReconciler(c, siteReconciler{c, makeParts})),
			builder.ControllerManagedBy(mgr).For(&example.Site{}).WatchesMetadata(&corev1.ServiceAccount{}, everySite).
				WithOptions(controller.Options{UsePriorityQueue: new(false), MaxConcurrentReconciles: 2}).
				Complete(reconcile.AsReconciler(c, siteReconciler{c, stamp(mgr)})))
	})
	op.Options = func(o *manager.Options) { o.Cache.SyncPeriod = new(25 * time.Second) }
	op.Skip = []string{"same-end-state"}
	return op
}

func makeParts(ctx context.Context, c client.Client, site *example.Site) (reconcile.Result, error) {
	var parts corev1.ConfigMapList
	if err := c.List(ctx, &parts, client.MatchingFields{"for": site.Name}); err != nil {
		return done(err)
	}
	var group errgroup.Group
	for i := len(parts.Items); i < 3; i++ {
		part := configMap(site.Name+"-"+utilrand.String(5), "part", fmt.Sprint(i))
		part.Labels = map[string]string{"for": site.Name}
		group.Go(func() error { return c.Create(ctx, part) })
	}
	return done(group.Wait())
}

func stamp(mgr manager.Manager) siteFunc {
	recorder := mgr.GetEventRecorder("busy")
	return func(ctx context.Context, c client.Client, site *example.Site) (reconcile.Result, error) {
		recorder.Eventf(site, nil, corev1.EventTypeNormal, "Stamped", "Stamp", "generation %d", site.Generation)
		generation := fmt.Sprint(site.Generation)
		if err := c.Apply(ctx, applycorev1.ConfigMap("stamps", "default").WithData(map[string]string{site.Name: generation}), client.FieldOwner(site.Name)); err != nil {
			return done(err)
		}
		return done(client.IgnoreNotFound(retry.RetryOnConflict(retry.DefaultRetry, func() error {
			if err := mgr.GetAPIReader().Get(ctx, client.ObjectKeyFromObject(site), site); err != nil {
				return err
			}
			patch := client.MergeFromWithOptions(site.DeepCopyObject().(*example.Site), client.MergeFromWithOptimisticLock{})
			site.Labels = map[string]string{"stamp": generation}
			return c.Patch(ctx, site, patch)
		})))
	}
}

// Run this with -seeds 1000 for the full check.
func TestEqualSeedsGiveEqualDigests(t *testing.T) {
	ops := []Operator{sites(example.Mended), busy()}
	s, err := newRig(t, ops)
	if err != nil {
		t.Fatal(err)
	}
	scenario, digests, reached := load(t, "testdata/storm.yaml", ops...), map[uint64]bool{}, map[spec.Event]int{}
	once := func(seed int, trace *sim.Trace) (events []sim.Event, digest uint64) {
		outcome := s.Play(t.Context(), scenario, cluster.Options{
			Settings: spec.Modern.Settings(), Chooser: sim.Seed(seed), Trace: trace,
			Observe: func(e sim.Event) { events = append(events, e) },
		})
		if outcome.Err != nil {
			t.Fatalf("seed %d: %v", seed, outcome.Err)
		}
		return events, outcome.Digest
	}
	for seed := 1; seed <= *seeds; seed++ {
		first, digest := once(seed, nil)
		second, again := once(seed, &sim.Trace{})
		if digests[digest] = true; digest != again {
			i := 0
			for i < min(len(first), len(second))-1 && first[i] == second[i] {
				i++
			}
			t.Errorf("seed %d: the runs part after\n%+v\n%+v\n%+v", seed, first[max(i-1, 0)], first[i], second[i])
		}
		for _, e := range first {
			if strings.HasPrefix(e.Actor, processPrefix) {
				reached[spec.Event(e.Kind)]++
			}
		}
	}
	if len(digests) != *seeds {
		t.Errorf("%d seeds gave %d digests", *seeds, len(digests))
	}
	for _, kind := range []spec.Event{spec.ProcessStarted, spec.InformerRelisted, spec.WatchDropped, spec.APIFailed} {
		if reached[kind] < *seeds/2 {
			t.Errorf("the operators met %s %d times in %d runs", kind, reached[kind], *seeds)
		}
	}
}

// chancy fails every time, but never in the same way.
func chancy() Operator {
	op := onSite(func(ctx context.Context, c client.Client, _ *example.Site) (reconcile.Result, error) {
		_ = c.Create(ctx, configMap(fmt.Sprint("n", rand.Int64())))
		return done(nil)
	})
	op.Skip = []string{"same-end-state"}
	op.AtEnd = map[string]Check{"never": func(context.Context, client.Reader) error { return errors.New("as ever") }}
	return op
}

func TestARunThatDoesNotReproduceSaysSo(t *testing.T) {
	tells(t, strings.Join(play(t, blog, chancy()).Warnings, "\n"), `did not reproduce.*user/never: as ever.*math/rand/v2`)

	steady := chancy()
	steady.Setup = sites(example.Mended).Setup
	if got := play(t, blog, steady); got.OK || slices.ContainsFunc(got.Warnings, func(w string) bool { return strings.Contains(w, "reproduce") }) {
		t.Errorf("a steady failure gave OK %t and the warnings %q", got.OK, got.Warnings)
	}
}

// The check fails only if the first reply happens to be quick.
func TestARareFailureLeavesAShortFileThatFails(t *testing.T) {
	op := onSite(func(ctx context.Context, c client.Client, _ *example.Site) (reconcile.Result, error) {
		began := time.Now()
		if c.Create(ctx, configMap("made")) == nil && time.Since(began) < 12*time.Millisecond {
			panic("too soon")
		}
		return done(nil)
	})
	op.Out, op.Budget, op.Skip = t.TempDir(), 5*time.Minute, []string{"same-end-state", "no-orphan"}
	tells(t, examine(t, write(t, head+blog), []Operator{op}, (*rig).explore).text, `shrunk to 0 step`, `in \d of 20 runs`)
	breaks(t, run(t, load(t, savedFile(t, op.Out, ".yaml"), op), op), "no-panic")
}

func TestExploreSaysWhenAFindingDoesNotReproduce(t *testing.T) {
	op, ends := chancy(), 0
	op.Out, op.Faults = t.TempDir(), []Family{Crashes}
	op.AtEnd = map[string]Check{"once": func(context.Context, client.Reader) error {
		if ends++; ends == 3 {
			return errors.New("only this time")
		}
		return nil
	}}
	v := examine(t, write(t, head+blog), []Operator{op}, (*rig).explore)
	if !v.failed {
		t.Error("the test passes")
	}
	tells(t, v.text, `broke user/once.*only this time.*did not reproduce.*package variable`, `FAIL`, `reconciles site`, `VIOLATION +only this time`, `replay: `)
	if strings.Contains(v.text, "no violation") {
		t.Error(v.text)
	}
}

func TestTestTellsTheStoryOfAFindingThatDoesNotReproduce(t *testing.T) {
	op, ends := chancy(), 0
	op.Out = t.TempDir()
	op.AtEnd = map[string]Check{"once": func(context.Context, client.Reader) error {
		if ends++; ends == 1 {
			return errors.New("only this time")
		}
		return nil
	}}
	tells(t, examine(t, write(t, head+blog), []Operator{op}, (*rig).test).text, `FAIL`, `reconciles site`, `VIOLATION +only this time`, `did not reproduce`)
}
