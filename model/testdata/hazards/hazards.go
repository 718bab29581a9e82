// Package hazards holds what the determinism guard must find, and what it must let pass.
package hazards

import (
	"maps"
	dice "math/rand/v2"
	"slices"
	"sync"
	"time"
)

func _(m map[string]int, t time.Time, group *sync.WaitGroup) {
	_ = time.Now // want: real time
	_ = t.After(t)
	_ = dice.IntN(6)      // want: global randomness
	_ = dice.NewPCG(1, 2) // want: randomness that is not the kernel's
	go func() {}()        // want: real concurrency
	group.Go(func() {})   // want: real concurrency
	for range m {         // want: map order
	}
	for range m { //maporder:ok nothing is done
	}
	_ = slices.Collect(maps.Keys(m)) // want: map order
	_ = slices.Sorted(maps.Keys(m))
	select {} // want: real concurrency
}
