package bubble

import (
	"context"
	"math/rand"
	randv2 "math/rand/v2"
	"os"
	"sync"
	"sync/atomic"

	"github.com/go-logr/logr"
	utilrand "k8s.io/apimachinery/pkg/util/rand"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/klog/v2"

	"example.com/simrun/model/internal/timing"
	"example.com/simrun/sim"
)

// playing is set while there is a bubble.
var playing atomic.Bool

// muteErrors keeps apimachinery's error handlers out of bubbles, where errors are only
// logged. One of the handlers throttles by the real clock, and would sleep for decades.
var muteErrors = sync.OnceFunc(func() {
	usual := utilruntime.ErrorHandlers
	utilruntime.ErrorHandlers = []utilruntime.ErrorHandler{func(ctx context.Context, err error, msg string, pairs ...any) {
		if playing.Load() {
			klog.FromContext(ctx).Error(err, msg, pairs...)
			return
		}
		for _, handle := range usual {
			handle(ctx, err, msg, pairs...)
		}
	}}
})

// borrowGlobals makes rand.Seed take effect and silences klog, until the result is
// called. The runtime follows changes to GODEBUG, so users need set nothing.
func borrowGlobals() (restore func()) {
	const variable, setting = "GODEBUG", "randseednop=0"
	muteErrors()
	playing.Store(true)
	logging, exit, crash, never := klog.CaptureState(), klog.OsExit, utilruntime.ReallyCrash, wait.NeverStop
	klog.SetLoggerWithOptions(logr.Discard(), klog.ContextualLogger(true))
	old, had := os.LookupEnv(variable)
	// Setenv fails only for a malformed name or value.
	_ = os.Setenv(variable, old+","+setting)
	return func() {
		seed(randv2.Int64())
		playing.Store(false)
		logging.Restore()
		klog.OsExit, utilruntime.ReallyCrash = exit, crash
		if wait.NeverStop != never {
			wait.NeverStop = never
		}
		if had {
			_ = os.Setenv(variable, old)
		} else {
			_ = os.Unsetenv(variable)
		}
	}
}

// Intercept has klog write to logger, and call exit in place of ending the program. It
// also lets a goroutine survive a panic that apimachinery's HandleCrash has caught.
// All that lasts until the end of [Play].
func (*Bubble) Intercept(logger logr.Logger, exit func(code int)) {
	klog.SetLoggerWithOptions(logger, klog.ContextualLogger(true))
	klog.OsExit, utilruntime.ReallyCrash = exit, false
}

// ReplaceNeverStop sets wait.NeverStop until the end of [Play]. The usual one was made
// outside the bubble, so waiting for it would stop the clock.
func (*Bubble) ReplaceNeverStop(stop <-chan struct{}) { wait.NeverStop = stop }

// Reseed sets the process's randomness, from which client-go draws its jitter, by
// a choice of the kernel's. It also undoes any draws made in an uncertain order.
func (b *Bubble) Reseed() {
	if b.stockRuntime {
		n := b.thread.Draw(sim.Latency{Site: timing.Jitter, Max: sim.Never - 1})
		seed(int64(n))
		b.runtimeSeed = uint64(n)
	}
}

func seed(n int64) {
	rand.Seed(n) //nolint:staticcheck // Libraries draw from the global source.
	utilrand.Seed(n)
}
