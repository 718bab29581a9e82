package spec

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"example.com/simrun/internal/suggest"
)

const maxListed = 20 // choices that an error spells out

// unknown is the error for a name that is none of the choices.
func unknown[T ~string](what, given string, choices []T) error {
	return fmt.Errorf("unknown %s %s%s", what, quote(given), hint(given, choices))
}

// hint ends a message with the near miss or, failing that, with the choices.
func hint[T ~string](given string, choices []T) string {
	if near, ok := suggest.Related(given, choices); ok {
		return fmt.Sprintf("; did you mean %s?", quote(near))
	}
	if len(choices) == 0 || len(choices) > maxListed {
		return ""
	}
	return "; expected " + either(choices)
}

// either is "a, b or c".
func either[T ~string](choices []T) string {
	names := mapped(choices, func(c T) string { return clip(string(c), quoteWidth) })
	last := len(names) - 1
	if last < 1 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:last], ", ") + " or " + names[last]
}

// parseKeyword finds text among the choices, in any letter case.
func parseKeyword[T ~string](what, text string, choices []T) (T, error) {
	text = strings.TrimSpace(text)
	for _, choice := range choices {
		if strings.EqualFold(string(choice), text) {
			return choice, nil
		}
	}
	return "", unknown(what, text, choices)
}

// quoteWidth is how many characters of a value a message repeats.
const quoteWidth = 60

// clip shortens text to a number of characters.
func clip(text string, width int) string {
	for i := range text {
		if width--; width < 0 {
			return text[:i] + "…"
		}
	}
	return text
}

// quote is a user's value as a message repeats it.
func quote(text string) string { return strconv.Quote(clip(text, quoteWidth)) }

// printable escapes whatever a terminal would obey rather than show.
func printable(text string) string {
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

// isPrintable reports whether a terminal would show all of text.
func isPrintable(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsGraphic(r) })
}
