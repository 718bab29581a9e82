package operator

import (
	"context"
	"errors"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/simrun/model/operator/internal/example"
)

func TestBadInputGetsAClearError(t *testing.T) {
	for want, c := range map[string]struct {
		change func(*Operator)
		text   string
	}{
		`its Name must be lower-case`:          {change: func(op *Operator) { op.Name = "My/Op" }},
		`it has no Setup`:                      {change: func(op *Operator) { op.Setup = nil }},
		`its Budget is 30ns`:                   {change: func(op *Operator) { op.Budget = 30 }},
		`no check "no-panik".*user/no-panic`:   {change: func(op *Operator) { op.Skip = []string{"no-panik"} }},
		`the check "x" is nil`:                 {change: func(op *Operator) { op.Always = map[string]Check{"x": nil} }},
		`the name of a built-in one`:           {change: func(op *Operator) { op.AtEnd = map[string]Check{"no-orphan": atMostOneAccount} }},
		`config/nowhere`:                       {change: func(op *Operator) { op.CRDs = []string{"config/nowhere"} }},
		`cannot run: in Setup: no flag`:        {change: func(op *Operator) { op.Setup = func(manager.Manager) error { return errors.New("no flag") } }},
		`panicked: early \(misuse_test.go:`:    {change: func(op *Operator) { op.Setup = func(manager.Manager) error { panic("early") } }},
		`no kind is registered for .*Site`:     {change: func(op *Operator) { op.Scheme = nil }},
		`scenario.yaml:3.*\n?.*operator/sites`: {text: "steps: [{at: 1s, restart: operator/site}]"},
		`refuses a manifest.*spec.replicas`:    {text: strings.Replace(blog, "1}", "-1}", 1)},
		`no CRD or scheme .* sight.example`:    {text: strings.Replace(blog, "Site", "Sight", 1)},
		`refuses a manifest.*spec.replicas.*`:  {text: "steps: [{at: 1s, create: " + strings.Replace(blogSite, "1}", "many}", 1) + "}]"},
	} {
		op := sites(example.Mended)
		if c.change != nil {
			c.change(&op)
		}
		v := examine(t, write(t, head+c.text), []Operator{op}, (*rig).test)
		if tells(t, v.text, want); !v.failed {
			t.Errorf("%s: the test passes", want)
		}
	}
	tells(t, examine(t, siteFile, nil, (*rig).test).text, `no operator was given`)
	tells(t, examine(t, siteFile, []Operator{echo(), echo()}, (*rig).explore).text, `the same Name`)
}

func TestAFailureIsToldEvenIfItCannotBeSaved(t *testing.T) {
	op := counter(0)
	op.Out = write(t, "a file, not a folder")
	tells(t, examine(t, write(t, head+blog), []Operator{op}, (*rig).test).text, `hot loop`, `cannot save the failure`, `kind: Scenario`)
}

func TestAMutexHeldAcrossACallIsExplained(t *testing.T) {
	var mu sync.Mutex
	op := onSite(func(ctx context.Context, c client.Client, site *example.Site) (reconcile.Result, error) {
		mu.Lock()
		defer mu.Unlock()
		return done(c.Create(ctx, configMap(site.Name)))
	})
	op.Options = func(o *manager.Options) { o.Controller.MaxConcurrentReconciles = 2 }
	tells(t, examine(t, write(t, head+twoSites), []Operator{op}, (*rig).test).text, `stopped the virtual clock`, `try one worker`, `sync.Mutex.Lock`, `misuse_test.go`)
	breaks(t, play(t, twoSites, echo()))
}

func TestWhatIsNotSimulatedIsWarnedOf(t *testing.T) {
	op := operatorOf("op", func(mgr manager.Manager) error {
		mgr.GetWebhookServer().Register("/validate", http.NotFoundHandler())
		go time.Sleep(24 * time.Hour)
		return mgr.Add(manager.RunnableFunc(func(ctx context.Context) error {
			job := &batchv1.CronJob{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "nightly"}}
			job.Spec.JobTemplate.Spec.Template.Spec = corev1.PodSpec{RestartPolicy: corev1.RestartPolicyNever, Containers: []corev1.Container{{Name: "c", Image: "i"}}}
			return mgr.GetClient().Create(ctx, job)
		}))
	})
	op.Options = func(o *manager.Options) { o.LeaderElection, o.LeaderElectionID = true, "lock" }
	got := play(t, "", op)
	breaks(t, got)
	tells(t, strings.Join(got.Warnings, "\n"), `cronjobs are stored, but no controller`, `webhooks of operator/op are not called`, `left goroutines behind`)
}

func TestTheEnvironmentIsLeftAsItWas(t *testing.T) {
	t.Setenv("GODEBUG", "http2client=0")
	play(t, blog, echo())
	if got := os.Getenv("GODEBUG"); got != "http2client=0" {
		t.Errorf("GODEBUG is %q", got)
	}
}
