package sim

import (
	"math/bits"
	"time"
)

// Chooser decides everything that a real system leaves to chance. The key of a
// choice identifies the process, the site and how often that pair has chosen
// before, so a change elsewhere in the run leaves it alone.
type Chooser interface {
	// Pick returns one of 0 to n-1, for n of 2 or more.
	Pick(key uint64, n int) int
	// Between returns a duration from lo to hi inclusive, for lo below hi.
	Between(key uint64, lo, hi time.Duration) time.Duration
}

// Site names a place in a model where choices are made. Each process has an
// independent stream of choices for each site. Sites run from 0 to 15.
type Site uint8

const sites = 16

// Latency is a range of durations, drawn from at each use. A negative draw
// counts as zero.
type Latency struct {
	Site     Site
	Min, Max time.Duration
}

// Seed is the Chooser of a seeded random run.
type Seed uint64

// Pick implements [Chooser].
func (s Seed) Pick(key uint64, n int) int { return int(s.stream().below(key, uint64(n))) }

// Between implements [Chooser].
func (s Seed) Between(key uint64, lo, hi time.Duration) time.Duration {
	return s.stream().between(key, lo, hi)
}

// stream is a Seed made ready to draw from.
type stream uint64

func (s Seed) stream() stream { return stream(scramble(uint64(s))) }

func (s stream) below(key, n uint64) uint64 {
	high, _ := bits.Mul64(mix(uint64(s), key), n)
	return high
}

func (s stream) between(key uint64, lo, hi time.Duration) time.Duration {
	return lo + time.Duration(s.below(key, uint64(hi-lo)+1))
}

// Constants of the SplitMix64 generator.
const (
	golden  = 0x9e3779b97f4a7c15
	spreadA = 0xbf58476d1ce4e5b9
	spreadB = 0x94d049bb133111eb
)

// scramble is a cheap hash for values that need only look unrelated.
func scramble(x uint64) uint64 {
	high, low := bits.Mul64(x+golden, spreadA)
	return high ^ low
}

// mix folds x into the hash h.
func mix(h, x uint64) uint64 {
	z := h*golden + x + golden
	z = (z ^ z>>30) * spreadA
	z = (z ^ z>>27) * spreadB
	return z ^ z>>31
}

// mixString folds s into the hash h. It keys the streams of choices, so a change
// to it changes what every saved seed means.
func mixString(h uint64, s string) uint64 {
	for ; len(s) >= 8; s = s[8:] {
		h = scramble(h ^ word(s))
	}
	tail := uint64(len(s))
	for i := range len(s) {
		tail = tail<<8 | uint64(s[i])
	}
	return scramble(h ^ tail)
}

// word is the first eight bytes of s.
func word(s string) uint64 {
	_ = s[7]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}
