// Package coverage reads the counters that `go build -cover` adds to a program.
package coverage

import "unsafe"

// counters is the runtime's CovCounterBlob.
type counters struct {
	first  *uint32
	length uint64
}

// The public API gives the counters only in a file format that has no public reader.
//
//go:linkname allCounters internal/coverage/cfile.getCovCounterList
func allCounters() []counters

// Reached numbers the blocks of code that have run. A number means the same throughout
// one build. There are none without -cover.
func Reached() (blocks []uint32) {
	number := uint32(0)
	for _, c := range allCounters() {
		for _, count := range unsafe.Slice(c.first, c.length) {
			if count != 0 {
				blocks = append(blocks, number)
			}
			number++
		}
	}
	return blocks
}
