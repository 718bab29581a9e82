package virtual

import (
	"context"
	"math/rand"
	"os"
	"os/signal"
	"strconv"
	"sync"
	"syscall"
	"time"
	_ "unsafe" // For go:linkname.

	"github.com/go-logr/logr"
	"github.com/prometheus/client_golang/prometheus"
	_ "k8s.io/apimachinery/pkg/util/rand" // Has utilRand.
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/component-base/metrics"
	_ "k8s.io/component-base/metrics/legacyregistry" // Has legacyRegistry.
	"k8s.io/klog/v2"

	"example.com/simrun/model/real/internal/simruntime"
)

//go:linkname legacyRegistry k8s.io/component-base/metrics/legacyregistry.defaultRegistry
var legacyRegistry metrics.KubeRegistry

//go:linkname utilRand k8s.io/apimachinery/pkg/util/rand.rng
var utilRand struct {
	sync.Mutex
	rand *rand.Rand
}

// mendGlobals runs outside the bubble.
func mendGlobals() {
	// Each kubelet registers its collectors, and the second would panic.
	legacyRegistry = noCollectors{legacyRegistry}
	prometheus.DefaultRegisterer = noPrometheusCollectors{prometheus.DefaultRegisterer}

	// Generated names come from here. One seeded source would tie the processes together.
	utilRand.rand = rand.New(processSource{})

	// Upstream's handlers are a logger and then a throttle that all processes would share.
	utilruntime.ErrorHandlers = []utilruntime.ErrorHandler{utilruntime.ErrorHandlers[0], throttleErrors()}

	// The scheduler asks for this signal. The first to ask talks to a goroutine that
	// must be outside the bubble.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGUSR2)

	// A CronJob with no time zone has the host's.
	time.Local = time.UTC
}

// mendChannels runs inside the bubble, as a wait on a channel from outside holds the clock.
func mendChannels() {
	wait.NeverStop = make(chan struct{})
}

// redirectLogs leaves klog with no file, and so it never starts its flush daemon.
// klog.Fatal and FlushAndExit release klog's lock and call os.Exit, which is a Crash.
func redirectLogs(log logr.Logger, verbosity int) error {
	klog.SetLoggerWithOptions(log, klog.ContextualLogger(true))
	var level klog.Level
	return level.Set(strconv.Itoa(verbosity))
}

type noCollectors struct{ metrics.KubeRegistry }

func (noCollectors) CustomMustRegister(...metrics.StableCollector) {}

type noPrometheusCollectors struct{ prometheus.Registerer }

func (noPrometheusCollectors) MustRegister(...prometheus.Collector) {}

// processSource draws from the stream of the caller's process.
type processSource struct{}

func (processSource) Int63() int64 { return rand.Int63() }
func (processSource) Seed(int64)   {}

// throttleErrors is utilruntime's backoffError, for each process apart. It lets time
// pass in a loop that does nothing but fail.
func throttleErrors() utilruntime.ErrorHandler {
	const period = time.Millisecond
	last := map[*simruntime.Process]time.Time{} // one goroutine of the bubble runs at a time
	return func(context.Context, error, string, ...any) {
		process := simruntime.Current()
		next := last[process].Add(period)
		last[process] = time.Now()
		time.Sleep(time.Until(next))
	}
}
