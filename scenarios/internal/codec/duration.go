package codec

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"

	"example.com/simrun/scenarios/internal/phrase"
)

const (
	day = 24 * time.Hour
	// MaxDuration is the longest duration that a file may give.
	MaxDuration = 30 * day
	// Never is the duration of something that does not happen.
	Never time.Duration = math.MaxInt64
)

// units gives each spelling of a unit as a multiple of one that package time reads.
var units = map[string]struct {
	name  string
	times time.Duration
}{
	"ns": {"ns", 1}, "us": {"us", 1}, "µs": {"us", 1}, "μs": {"us", 1}, "ms": {"ms", 1},
	"s": {"s", 1}, "sec": {"s", 1}, "secs": {"s", 1}, "second": {"s", 1}, "seconds": {"s", 1},
	"m": {"m", 1}, "min": {"m", 1}, "mins": {"m", 1}, "minute": {"m", 1}, "minutes": {"m", 1},
	"h": {"h", 1}, "hour": {"h", 1}, "hours": {"h", 1},
	"d": {"h", 24}, "day": {"h", 24}, "days": {"h", 24},
}

// ParseDuration reads a duration such as "90s", "1m30s", "1m 30s" or "2d". It
// refuses a number with no unit, a negative duration, and one above 30 days.
func ParseDuration(text string) (time.Duration, error) {
	rest := strings.ToLower(strings.TrimSpace(text))
	if strings.HasPrefix(rest, "-") {
		return 0, fmt.Errorf("duration %s is negative", phrase.Quote(text))
	}
	var total time.Duration
	for rest = strings.TrimPrefix(rest, "+"); ; {
		var number, name string
		number, rest = cutWhile(rest, func(r rune) bool { return r == '.' || '0' <= r && r <= '9' })
		name, rest = cutWhile(rest, unicode.IsLetter)
		unit, known := units[name]
		_, err := strconv.ParseFloat(number, 64)
		switch {
		case err == nil && name == "" && rest == "":
			return 0, fmt.Errorf("%s needs a unit, as in %ss", phrase.Quote(text), phrase.Clip(strings.TrimSpace(text), phrase.QuoteWidth))
		case !known || errors.Is(err, strconv.ErrSyntax):
			return 0, fmt.Errorf("%s is not a duration such as 500ms, 30s or 1m30s", phrase.Quote(text))
		}
		part, err := time.ParseDuration(number + unit.name)
		if err != nil || part > (MaxDuration-total)/unit.times {
			return 0, fmt.Errorf("duration %s is above the limit of %d days", phrase.Quote(text), MaxDuration/day)
		}
		total += part * unit.times
		if rest == "" {
			return total, nil
		}
	}
}

// cutWhile splits text after its leading run of some characters, and drops the
// spaces that follow.
func cutWhile(text string, in func(rune) bool) (run, rest string) {
	rest = strings.TrimLeftFunc(text, in)
	return text[:len(text)-len(rest)], strings.TrimSpace(rest)
}

// WriteDuration writes a duration as a file would give it: "1m", "1m30s", "250ms",
// or "never" for [Never].
func WriteDuration(d time.Duration) string {
	switch {
	case d == Never:
		return "never"
	case d < time.Second:
		return strings.Replace(d.String(), "µ", "u", 1)
	}
	text := ""
	for i, unit := range []time.Duration{day, time.Hour, time.Minute} {
		if d >= unit {
			text += strconv.Itoa(int(d/unit)) + "dhm"[i:i+1]
			d %= unit
		}
	}
	if d > 0 {
		text += strconv.FormatFloat(float64(d)/float64(time.Second), 'f', -1, 64) + "s"
	}
	return text
}
