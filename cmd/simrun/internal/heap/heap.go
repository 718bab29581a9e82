// Package heap paces the garbage collector for simulation.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// Short runs leave almost nothing live, and at Go's usual pace would be collected
	// hundreds of times a second. A large cluster needs the opposite: little slack.
	slack = 64 << 20
	// floor is the heap that the runtime reckons with however little is live.
	floor        = 4 << 20
	leastPercent = 50
)

// Pace lets the heap grow between collections by 64 MiB, or by half of what is live
// if that is more. It does nothing if GOGC is set.
func Pace() {
	if os.Getenv("GOGC") == "" {
		adjust(struct{}{})
	}
}

// adjust sets the pace now, and again after the next collection.
func adjust(struct{}) {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	debug.SetGCPercent(percent(sample[0].Value.Uint64()))
	runtime.AddCleanup(new(*byte), adjust, struct{}{})
}

func percent(live uint64) int { return max(int(100*slack/max(live, floor)), leastPercent) }
