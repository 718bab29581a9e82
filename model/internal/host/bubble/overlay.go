package bubble

import (
	"runtime/debug"
	"sync"
	"unsafe"
)

// seeder is the part of the overlay's simControl that a bubble of [Play] needs.
type seeder interface {
	Configure(seed uint64, shuffle bool, onCrash func(owner unsafe.Pointer, panicked any, status int))
}

//go:linkname runtimeAPI runtime.simAPI
var runtimeAPI any

// overlay is nil unless the program was built with package overlay's changes to the runtime.
var overlay, _ = runtimeAPI.(seeder)

// Exact reports whether the runtime takes the order of maps and goroutines, and all
// randomness, from the kernel. Filling a cache is a draw too, so a run repeats exactly
// only once an earlier one has filled those that it uses.
func Exact() bool { return overlay != nil }

// collect starts the collector, which the overlay leaves off, since a test makes many runs.
var collect = sync.OnceFunc(func() { debug.SetGCPercent(100) })

// seedRuntime is called before the kernel's goroutine blocks, which is when the others
// get their turns. So what they draw owes nothing to what it has drawn, as for a trace.
func (b *Bubble) seedRuntime() {
	if b.stockRuntime && Exact() {
		collect()
		b.runtimeSeed++
		overlay.Configure(b.runtimeSeed, false, nil)
	}
}
