package spec

import (
	"fmt"
	"math"
	"regexp"
	"strconv"

	"example.com/simrun/scenarios/internal/phrase"
)

// Range is the whole numbers from Min to Max, both included.
type Range struct{ Min, Max int }

// Unbounded is the Max of a [Range] that has no upper end.
const Unbounded = math.MaxInt

// Contains reports whether n is in the range.
func (r Range) Contains(n int) bool { return r.Min <= n && n <= r.Max }

// String is the range as [ParseRange] reads it.
func (r Range) String() string {
	switch {
	case r.Max == Unbounded:
		return ">=" + strconv.Itoa(r.Min)
	case r.Min == 0:
		return "<=" + strconv.Itoa(r.Max)
	}
	return strconv.Itoa(r.Min) + ".." + strconv.Itoa(r.Max)
}

// RangePattern matches a comparison: an operator or a lower end, and then a number.
const RangePattern = `^\s*(?:([<>]=?)|([0-9]{1,9})\s*\.\.)\s*([0-9]{1,9})\s*$`

var rangeSyntax = regexp.MustCompile(RangePattern)

// ParseRange reads a comparison such as ">=2", "<3" or "2..4".
func ParseRange(text string) (Range, error) {
	parts := rangeSyntax.FindStringSubmatch(text)
	if parts == nil {
		return Range{}, fmt.Errorf(`%s is not a comparison such as ">=2", "<3" or "2..4", with numbers of up to nine digits`, phrase.Quote(text))
	}
	// The pattern admits only numbers that fit, and an absent one reads as zero.
	low, _ := strconv.Atoi(parts[2])
	n, _ := strconv.Atoi(parts[3])
	r := map[string]Range{"": {low, n}, "<": {0, n - 1}, "<=": {0, n}, ">": {n + 1, Unbounded}, ">=": {n, Unbounded}}[parts[1]]
	if r.Min > r.Max {
		return Range{}, fmt.Errorf("no count satisfies %s", phrase.Quote(text))
	}
	return r, nil
}
