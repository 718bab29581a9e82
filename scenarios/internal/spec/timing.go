package spec

import (
	"fmt"
	"strings"

	"example.com/simrun/internal/suggest"
	"example.com/simrun/scenarios/internal/codec"
	"example.com/simrun/scenarios/internal/phrase"
)

// ParseTiming reads a duration, a range such as "1s..2s", or "never".
func ParseTiming(text string) (Timing, error) {
	if strings.EqualFold(strings.TrimSpace(text), "never") {
		return Timing{Never, Never}, nil
	}
	low, high, ranged := strings.Cut(text, "..")
	if !ranged {
		high = low
	}
	from, err := codec.ParseDuration(low)
	if err != nil {
		if _, near := suggest.Related(text, []string{"never"}); near {
			err = phrase.Unknown("timing", text, []string{"never"})
		}
		return Timing{}, err
	}
	to, err := codec.ParseDuration(high)
	if err == nil && to < from {
		err = fmt.Errorf("range %s is reversed; did you mean %s?", phrase.Quote(text), Timing{to, from})
	}
	return Timing{from, to}, err
}

// String is the timing as a file would give it.
func (t Timing) String() string {
	if t.Min == t.Max || t.Max == Never {
		return codec.WriteDuration(t.Max)
	}
	return codec.WriteDuration(t.Min) + ".." + codec.WriteDuration(t.Max)
}
