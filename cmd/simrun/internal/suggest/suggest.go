// Package suggest finds what a mistyped word was meant to be.
package suggest

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// longest is the longest word that is taken for a typing error.
const longest = 100

// Nearest finds the choice that word most resembles, if it resembles any.
func Nearest(word string, choices []string) (string, bool) {
	if len(word) > longest {
		return "", false
	}
	word = strings.ToLower(word)
	limit := min(max(2, len(word)/3), len(word)-1)
	best, least := "", limit+2
	for _, choice := range choices {
		lower := strings.ToLower(choice)
		distance := levenshtein.ComputeDistance(word, lower)
		if distance > limit {
			if len(word) < 3 || !strings.Contains(lower, word) {
				continue
			}
			distance = limit + 1 // a choice that only holds the word comes second
		}
		if distance < least {
			best, least = choice, distance
		}
	}
	return best, best != ""
}

// Hint ends a message with the near miss, or else with otherwise.
func Hint(word string, choices []string, otherwise string) string {
	if near, ok := Nearest(word, choices); ok {
		return fmt.Sprintf("did you mean %q?", near)
	}
	return otherwise
}

// Unknown is the error for a word that is none of a few choices.
func Unknown(what, word string, choices []string) error {
	return fmt.Errorf("unknown %s %q; %s", what, word, Hint(word, choices, fmt.Sprintf("expected one of %q", choices)))
}
