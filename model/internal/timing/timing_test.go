package timing

import (
	"testing"
	"time"

	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// Whoever asks, and before 0s too, seconds begin at the same moments.
func TestWholeSecond(t *testing.T) {
	k, config := sim.New(sim.Seed(1), nil), New(spec.Modern.Settings())
	first := config.WholeSecond(k.Process("a").Thread(), 0)
	for _, at := range []time.Duration{-time.Hour - 1, first, first + time.Second - 1, time.Hour} {
		got := config.WholeSecond(k.Process("b").Thread(), at)
		if got > at || got <= at-time.Second || (got-first)%time.Second != 0 {
			t.Errorf("%s is held as %s, and 0s as %s", at, got, first)
		}
	}
}
