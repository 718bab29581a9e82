package operator

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/go-logr/logr/funcr"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/leaderelection"
	"k8s.io/client-go/tools/leaderelection/resourcelock"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/simrun/model/operator/internal/example"
)

const twoAccounts = "objects: [{apiVersion: v1, kind: ServiceAccount, metadata: {name: a}}, {apiVersion: v1, kind: ServiceAccount, metadata: {name: b}}]\n"

func keeper(k example.Keeper) Operator { return Operator{Name: "keeper", Start: k.Start} }

func TestAPlainControllerMeetsFaults(t *testing.T) {
	const lagging = twoAccounts + `steps:
  - {when: {event: api.created, object: secret/*}, delay: operator/keeper/secrets, for: 5s}
  - {at: 2s, set: serviceaccount/b, metadata: {labels: {poked: "yes"}}}
  - {at: 10s, restart: operator/keeper}
  - {at: 15s, outage: apiserver, for: 20s}
`
	got := play(t, lagging, keeper(example.Keeper{}))
	if breaks(t, got); len(got.Warnings) > 0 || got.Digest != play(t, lagging, keeper(example.Keeper{})).Digest {
		t.Errorf("the run does not repeat, or warns: %v", got.Warnings)
	}
	story := breaks(t, play(t, lagging, keeper(example.Keeper{Mistake: example.DuplicateChildren})), "same-end-state")
	tells(t, story, `has a stale cache, in which secret/\S+ does not exist`, `creates secret/b-\S+ \(plain.go:\d+\)`)
}

func TestExploreJudgesAPlainController(t *testing.T) {
	for mistake, fails := range map[example.Mistake]bool{example.Mended: false, example.DuplicateChildren: true} {
		op := keeper(example.Keeper{Mistake: mistake})
		op.Out, op.Budget = t.TempDir(), time.Second
		if got := examine(t, write(t, head+twoAccounts), []Operator{op}, (*rig).explore); got.failed != fails {
			t.Errorf("%q: %s", mistake, got.text)
		}
	}
}

func TestAPlainControllerThatKeepsFailingDoesNotPass(t *testing.T) {
	create := func(ctx context.Context, c kubernetes.Interface, name string) error {
		_, err := c.CoreV1().ConfigMaps("default").Create(ctx, configMap(name), metav1.CreateOptions{})
		return client.IgnoreAlreadyExists(err)
	}
	for want, c := range map[string]struct {
		check  string
		before func(context.Context, kubernetes.Interface) error
	}{
		`cannot sync: no licence, account=default/a \(plain.go:`: {"goes-quiet", func(context.Context, kubernetes.Interface) error { return errors.New("no licence") }},
		`cannot sync: half way`: {"goes-quiet", func(ctx context.Context, c kubernetes.Interface) error {
			return errors.Join(create(ctx, c, "first"), errors.New("half way"))
		}},
		`configmap/Bad: its create is refused`: {"goes-quiet", func(ctx context.Context, c kubernetes.Interface) error { return create(ctx, c, "Bad") }},
		`hot loop`: {"goes-quiet", func(ctx context.Context, c kubernetes.Interface) error {
			err := create(ctx, c, "busy")
			for n := 0; err == nil; n++ {
				_, err = c.CoreV1().ConfigMaps("default").Update(ctx, configMap("busy", "n", fmt.Sprint(n)), metav1.UpdateOptions{})
			}
			return err
		}},
		`panicked: oops \(plain_test.go:`: {"no-panic", func(context.Context, kubernetes.Interface) error { panic("oops") }},
	} {
		tells(t, breaks(t, play(t, twoAccounts, keeper(example.Keeper{Before: c.before})), c.check), want)
	}
}

func TestAPlainControllerMayFailForAWhile(t *testing.T) {
	breaks(t, play(t, "duration: 5s\n"+twoAccounts, keeper(example.Keeper{Before: func(context.Context, kubernetes.Interface) error {
		if time.Now().Minute() < 1 {
			return errors.New("not yet")
		}
		return nil
	}})))
}

func TestAPlainControllerThatCannotRunSaysWhy(t *testing.T) {
	for want, op := range map[string]Operator{
		`cannot run: in Start: no flag`: {Start: func(context.Context, *rest.Config) error { return errors.New("no flag") }},
		`exited through klog with code 255: no flag \(plain_test.go:`: {Start: func(context.Context, *rest.Config) error {
			go func() { klog.Fatal("no flag") }()
			return nil
		}},
		`both Setup and Start`: {Start: example.Keeper{}.Start, Setup: echo().Setup},
	} {
		op.Name = "op"
		v := examine(t, write(t, head), []Operator{op}, (*rig).test)
		if tells(t, v.text, want); !v.failed {
			t.Errorf("%s: the test passes", want)
		}
	}
	tells(t, strings.Join(play(t, "", keeper(example.Keeper{})).Warnings, "\n"), `operator/keeper never changed an object`)
}

func TestNeverStopEndsWithTheProcess(t *testing.T) {
	usual := wait.NeverStop
	got := play(t, twoAccounts+"steps: [{at: 5s, restart: operator/op}]", Operator{Name: "op", Start: func(_ context.Context, config *rest.Config) error {
		return example.Keeper{}.Start(wait.ContextForChannel(wait.NeverStop), config)
	}})
	if breaks(t, got); len(got.Warnings) > 0 || wait.NeverStop != usual {
		t.Errorf("NeverStop was not put back, or the run warns: %v", got.Warnings)
	}
}

func TestARunWaitsForAPlainControllerToLead(t *testing.T) {
	var lives int
	op := Operator{Name: "op", BeforeRun: func() { lives = 0 }, Start: func(ctx context.Context, config *rest.Config) error {
		lives++
		leaderelection.RunOrDie(ctx, leaderelection.LeaderElectionConfig{
			Lock: &resourcelock.LeaseLock{
				LeaseMeta: configMap("lock").ObjectMeta, Client: kubernetes.NewForConfigOrDie(config).CoordinationV1(),
				LockConfig: resourcelock.ResourceLockConfig{Identity: fmt.Sprint("life-", lives)},
			},
			LeaseDuration: time.Minute, RenewDeadline: 10 * time.Second, RetryPeriod: 2 * time.Second,
			Callbacks: leaderelection.LeaderCallbacks{
				OnStartedLeading: func(ctx context.Context) { _ = example.Keeper{}.Start(ctx, config) },
				OnStoppedLeading: func() { klog.Fatal("lost the lease") },
			},
		})
		return nil
	}}
	for _, fault := range []string{"restart: operator/op", "outage: apiserver, for: 20s"} {
		breaks(t, play(t, "duration: 30s\nsteps: [{at: 5s, "+fault+"}, {at: 29s, create: {apiVersion: v1, kind: ServiceAccount, metadata: {name: a}}}]", op))
	}
}

func TestKlogGoesWhereTheOtherLogsGo(t *testing.T) {
	var outside, inside strings.Builder
	defer klog.CaptureState().Restore()
	klog.SetLogger(funcr.New(func(_, line string) { outside.WriteString(line) }, funcr.Options{}))
	op := onSite(func(context.Context, client.Client, *example.Site) (reconcile.Result, error) {
		klog.Info("chatter")
		klog.ErrorS(errors.New("grumble"), "")
		return done(nil)
	})
	breaks(t, play(t, blog, op))
	op.Logger = funcr.New(func(_, line string) { inside.WriteString(line) }, funcr.Options{})
	breaks(t, play(t, blog, op))
	klog.Info("afterwards")
	tells(t, inside.String(), `Starting workers`, `chatter`, `grumble`)
	tells(t, outside.String(), `^"level"=0 "msg"="afterwards"$`)
}
