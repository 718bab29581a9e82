// Package suggest finds what a mistyped word was meant to be.
package suggest

import (
	"fmt"
	"math"
	"strings"

	"github.com/agnivade/levenshtein"
)

// longest is the longest word that is taken for a typing error.
const longest = 100

// Nearest finds the choice that word is a misspelling of or, failing that, a part of.
func Nearest[T ~string](word string, choices []T) (string, bool) {
	return closest(word, choices, isPartOf)
}

// Related is Nearest for a word that may also be another program's longer name for a
// choice, as terminationGracePeriodSeconds is for grace.
func Related[T ~string](word string, choices []T) (string, bool) {
	return closest(word, choices, func(word, choice string) bool {
		return min(len(word), len(choice)) >= 4 && (isPartOf(word, choice) || isPartOf(choice, word))
	})
}

// Slip is Nearest for a word that may be right although it is none of the choices, so
// it allows only a letter or two to differ.
func Slip[T ~string](word string, choices []T) (string, bool) {
	near, ok := Nearest(word, choices)
	if !ok || distance(word, near) > min(2, (len(near)+1)/3) {
		return "", false
	}
	return near, true
}

// closest prefers a choice within a few letters of word to one that is only akin to it.
// akin is given both in lower case.
func closest[T ~string](word string, choices []T, akin func(word, choice string) bool) (string, bool) {
	if len(word) > longest {
		return "", false
	}
	word = strings.ToLower(word)
	best, least := "", math.MaxInt
	for _, choice := range choices {
		lower := strings.ToLower(string(choice))
		edits := distance(word, lower)
		if edits > max(2, len(word)/3) || edits >= max(len(word), len(lower)) {
			if !akin(word, lower) {
				continue
			}
			edits += longest
		}
		if edits < least {
			best, least = string(choice), edits
		}
	}
	return best, best != ""
}

func isPartOf(part, whole string) bool { return len(part) >= 3 && strings.Contains(whole, part) }

func distance(a, b string) int {
	return levenshtein.ComputeDistance(strings.ToLower(a), strings.ToLower(b))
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
