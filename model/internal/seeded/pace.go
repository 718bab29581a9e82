package seeded

import (
	"runtime/debug"
	"testing"
)

// Pace has the garbage collector run, for the rest of a benchmark, as seldom as
// the simrun command has it run over short scenarios.
func Pace(tb testing.TB) {
	const percent = 1600
	was := debug.SetGCPercent(percent)
	tb.Cleanup(func() { debug.SetGCPercent(was) })
}
