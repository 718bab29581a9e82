// Package phrase puts users' text into messages: shortened, safe to print, and with
// what they may have meant.
package phrase

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"example.com/simrun/internal/suggest"
	"example.com/simrun/scenarios/internal/lists"
)

const maxListed = 20 // choices that an error spells out

// Unknown is the error for a name that is none of the choices.
func Unknown[T ~string](what, given string, choices []T) error {
	return fmt.Errorf("unknown %s %s%s", what, Quote(given), Hint(given, choices))
}

// Hint ends a message with the near miss or, failing that, with the choices.
func Hint[T ~string](given string, choices []T) string {
	if near, ok := suggest.Related(given, choices); ok {
		return fmt.Sprintf("; did you mean %s?", Quote(near))
	}
	if len(choices) == 0 || len(choices) > maxListed {
		return ""
	}
	return "; expected " + Either(choices)
}

// Either is "a, b or c".
func Either[T ~string](choices []T) string {
	names := lists.Map(choices, func(c T) string { return Clip(string(c), QuoteWidth) })
	last := len(names) - 1
	if last < 1 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:last], ", ") + " or " + names[last]
}

// ParseKeyword finds text among the choices, in any letter case.
func ParseKeyword[T ~string](what, text string, choices []T) (T, error) {
	text = strings.TrimSpace(text)
	for _, choice := range choices {
		if strings.EqualFold(string(choice), text) {
			return choice, nil
		}
	}
	return "", Unknown(what, text, choices)
}

// QuoteWidth is how many characters of a value a message repeats.
const QuoteWidth = 60

// Clip shortens text to a number of characters.
func Clip(text string, width int) string {
	for i := range text {
		width--
		if width < 0 {
			return text[:i] + "…"
		}
	}
	return text
}

// Quote is a user's value as a message repeats it.
func Quote(text string) string { return strconv.Quote(Clip(text, QuoteWidth)) }

// Printable escapes whatever a terminal would obey rather than show.
func Printable(text string) string {
	var b strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return b.String()
}

// IsPrintable reports whether a terminal would show all of text.
func IsPrintable(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsGraphic(r) })
}
