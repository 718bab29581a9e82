//go:build conformance

package operator

import (
	"context"
	"testing"
	"time"

	"github.com/go-logr/logr"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"example.com/simrun/model/internal/realcp"
	"example.com/simrun/model/operator/internal/example"
)

// BenchmarkExampleAgainstEnvtest plays testdata/site.yaml both ways, each from its
// start. The real side has less to do: it has no pods, skips the scenario's waits, and is
// not timed as it stops.
func BenchmarkExampleAgainstEnvtest(b *testing.B) {
	const simulations = 50
	log.SetLogger(logr.New(log.NullLogSink{}))
	var actual, simulated time.Duration
	for b.Loop() {
		actual += onEnvtest(b)
		began := time.Now()
		for range simulations {
			simulate(b)
		}
		simulated += time.Since(began) / simulations
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(actual.Seconds()*1000/float64(b.N), "envtest-ms")
	b.ReportMetric(simulated.Seconds()*1000/float64(b.N), "simrun-ms")
	b.ReportMetric(float64(actual)/float64(simulated), "times-faster")
}

func onEnvtest(b *testing.B) time.Duration {
	must := func(err error) {
		b.Helper()
		if err != nil {
			b.Fatal(err)
		}
	}
	began := time.Now()
	plane := realcp.Start(b, siteCRD)
	defer plane.Stop()
	mgr, err := manager.New(plane.Config, manager.Options{
		Scheme: example.Scheme, Metrics: metrics.Options{BindAddress: "0"}, Controller: config.Controller{SkipNameValidation: new(true)},
	})
	must(err)
	must(sites(example.Mended).Setup(mgr))
	ctx, cancel := context.WithCancel(b.Context())
	stopped := make(chan error)
	go func() { stopped <- mgr.Start(ctx) }()
	defer func() {
		cancel()
		must(<-stopped)
	}()

	c, site := mgr.GetClient(), &example.Site{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "blog"}, Spec: example.SiteSpec{Replicas: 1}}
	awaitReplicas := func(n int32) {
		must(wait.PollUntilContextTimeout(ctx, 5*time.Millisecond, time.Minute, true, func(ctx context.Context) (bool, error) {
			var server appsv1.Deployment
			err := mgr.GetAPIReader().Get(ctx, client.ObjectKeyFromObject(site), &server)
			return err == nil && *server.Spec.Replicas == n, client.IgnoreNotFound(err)
		}))
	}
	must(c.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: example.Directory}}))
	must(c.Create(ctx, site))
	awaitReplicas(1)
	must(c.Patch(ctx, site, client.RawPatch(types.MergePatchType, []byte(`{"spec":{"replicas":2}}`))))
	awaitReplicas(2)
	return time.Since(began)
}
