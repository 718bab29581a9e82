package spec

import (
	"fmt"
	"strings"
	"time"

	"example.com/simrun/internal/suggest"
)

// ParseDuration reads a duration such as "90s", "1m30s", "1m 30s" or "2d". It
// refuses a number with no unit, a negative duration, and one above 30 days.
func ParseDuration(text string) (time.Duration, error) { return parseDuration(text) }

// FormatDuration writes a duration as a file would give it: "1m", "1m30s", "250ms",
// or "never" for [Never].
func FormatDuration(d time.Duration) string { return writeDuration(d) }

func parseTiming(text string) (Timing, error) {
	if strings.EqualFold(strings.TrimSpace(text), "never") {
		return Timing{Never, Never}, nil
	}
	low, high, ranged := strings.Cut(text, "..")
	if !ranged {
		high = low
	}
	from, err := ParseDuration(low)
	if err != nil {
		if _, near := suggest.Related(text, []string{"never"}); near {
			err = unknown("timing", text, []string{"never"})
		}
		return Timing{}, err
	}
	to, err := ParseDuration(high)
	if err == nil && to < from {
		err = fmt.Errorf("range %s is reversed; did you mean %s?", quote(text), Timing{to, from})
	}
	return Timing{from, to}, err
}

// String is the timing as a file would give it.
func (t Timing) String() string {
	if t.Min == t.Max || t.Max == Never {
		return FormatDuration(t.Max)
	}
	return FormatDuration(t.Min) + ".." + FormatDuration(t.Max)
}
