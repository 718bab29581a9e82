package bubble

import (
	"context"
	"math/rand"
	randv2 "math/rand/v2"
	"os"
	"sync"
	"sync/atomic"

	utilrand "k8s.io/apimachinery/pkg/util/rand"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	"example.com/simrun/model/internal/timing"
	"example.com/simrun/sim"
)

// playing is set while there is a bubble.
var playing atomic.Bool

// muteErrors keeps apimachinery's error handlers out of bubbles. One of them
// throttles by the real clock, and would sleep for decades.
var muteErrors = sync.OnceFunc(func() {
	usual := utilruntime.ErrorHandlers
	utilruntime.ErrorHandlers = []utilruntime.ErrorHandler{func(ctx context.Context, err error, msg string, pairs ...any) {
		for i := 0; i < len(usual) && !playing.Load(); i++ {
			usual[i](ctx, err, msg, pairs...)
		}
	}}
})

// borrowGlobals makes rand.Seed take effect, until the result is called. The
// runtime follows changes to GODEBUG, so users need set nothing.
func borrowGlobals() (restore func()) {
	const variable, setting = "GODEBUG", "randseednop=0"
	muteErrors()
	playing.Store(true)
	old, had := os.LookupEnv(variable)
	// Setenv fails only for a malformed name or value.
	_ = os.Setenv(variable, old+","+setting)
	return func() {
		seed(randv2.Int64())
		playing.Store(false)
		if had {
			_ = os.Setenv(variable, old)
		} else {
			_ = os.Unsetenv(variable)
		}
	}
}

// Reseed sets the process's randomness, from which client-go draws its jitter, by
// a choice of the kernel's. It also undoes any draws made in an uncertain order.
func (b *Bubble) Reseed() {
	if b.stockRuntime {
		seed(int64(b.thread.Draw(sim.Latency{Site: timing.Jitter, Max: sim.Never - 1})))
	}
}

func seed(n int64) {
	rand.Seed(n) //nolint:staticcheck // Libraries draw from the global source.
	utilrand.Seed(n)
}
