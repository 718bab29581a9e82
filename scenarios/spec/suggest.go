package spec

import (
	"fmt"
	"strings"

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

// mapped is f of each item. It is nil if there are none.
func mapped[A, B any](items []A, f func(A) B) []B {
	if len(items) == 0 {
		return nil
	}
	results := make([]B, len(items))
	for i, item := range items {
		results[i] = f(item)
	}
	return results
}
