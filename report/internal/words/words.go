// Package words formats times, counts and users' text the same way for every
// kind of report.
package words

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// Printable escapes whatever could move a cursor, break a line, reorder text or
// make XML ill-formed.
func Printable(s string) string {
	if utf8.ValidString(s) && !strings.ContainsFunc(s, unsafe) {
		return s
	}
	var b strings.Builder
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		if unsafe(r) || r == utf8.RuneError && size == 1 {
			b.WriteString(strings.Trim(strconv.QuoteToASCII(s[:size]), `"`))
		} else {
			b.WriteString(s[:size])
		}
		s = s[size:]
	}
	return b.String()
}

func unsafe(r rune) bool {
	if r < unicode.MaxASCII {
		return r < ' '
	}
	return r == 0xfffe || r == 0xffff || unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control)
}

// Lines splits s at its line breaks, and makes each line printable.
func Lines(s string) []string {
	var lines []string
	for line := range strings.Lines(strings.TrimPrefix(s, "\ufeff")) {
		line = strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    ")
		lines = append(lines, Printable(line))
	}
	return lines
}

// Paragraph makes prose printable on one line.
func Paragraph(s string) string { return Printable(strings.Join(strings.Fields(s), " ")) }

// Clip shortens s to at most limit characters, ending it with an ellipsis.
func Clip(s string, limit int) string {
	if utf8.RuneCountInString(s) <= limit {
		return s
	}
	return string([]rune(s)[:limit-1]) + "…"
}

// Moment writes a time in a run to the millisecond, as in "32.041s" or "2m05.000s".
func Moment(at time.Duration) string {
	ms := at.Milliseconds()
	if ms < 60_000 {
		return fmt.Sprintf("%d.%03ds", ms/1000, ms%1000)
	}
	seconds := fmt.Sprintf("%02d.%03ds", ms/1000%60, ms%1000)
	if ms < 3_600_000 {
		return fmt.Sprintf("%dm%s", ms/60_000, seconds)
	}
	return fmt.Sprintf("%dh%02dm%s", ms/3_600_000, ms/60_000%60, seconds)
}

// Span writes a duration as a person types it: "2m", not "2m0s".
func Span(d time.Duration) string {
	s := d.String()
	if strings.HasSuffix(s, "m0s") {
		s = strings.TrimSuffix(s, "0s")
	}
	if strings.HasSuffix(s, "h0m") {
		s = strings.TrimSuffix(s, "0m")
	}
	return s
}

// Number writes n, which is not negative, with commas between thousands.
func Number(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", Number(n/1000), n%1000)
}

// Count writes "1 run" or "2 runs".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}

// List writes "a, b and c", with the given word before the last item.
func List[S ~string](items []S, last string) string {
	var b strings.Builder
	for i, item := range items {
		switch {
		case i == 0:
		case i == len(items)-1:
			b.WriteString(" " + last + " ")
		default:
			b.WriteString(", ")
		}
		b.WriteString(string(item))
	}
	return b.String()
}

// Some lists up to limit items, with an ellipsis for any others.
func Some(items []string, limit int) string {
	if len(items) > limit {
		return strings.Join(items[:limit], ", ") + "…"
	}
	return strings.Join(items, ", ")
}

// Percent writes a share. It never rounds a few down to none, nor most up to all.
func Percent(part, whole int) string {
	switch percent := 100 * float64(part) / float64(max(whole, 1)); {
	case percent > 0 && percent < 1:
		return "<1%"
	case percent > 99 && percent < 100:
		return ">99%"
	default:
		return fmt.Sprintf("%.0f%%", percent)
	}
}
