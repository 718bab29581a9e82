package report

import (
	"fmt"
	"strings"

	"example.com/simrun/report/internal/words"
)

// Printable makes s safe to show on one line of a terminal. Control characters,
// line breaks, invalid UTF-8 and characters that reorder text become escapes
// such as \x1b.
func Printable(s string) string { return words.Printable(s) }

// Command joins argv into one printable line, which a POSIX shell splits into
// the same words again.
func Command(argv ...string) string {
	quoted := make([]string, len(argv))
	for i, word := range argv {
		quoted[i] = shellWord(word)
	}
	return strings.Join(quoted, " ")
}

const shellSafe = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:@%"

func shellWord(word string) string {
	switch {
	case word != "" && word[0] != '=' && strings.Trim(word, shellSafe) == "":
		return word
	case Printable(word) == word:
		return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	// Only $'…' can spell a control character without holding one.
	var b strings.Builder
	for _, c := range []byte(word) {
		if c == ' ' || strings.IndexByte(shellSafe, c) >= 0 {
			b.WriteByte(c)
		} else {
			fmt.Fprintf(&b, `\%03o`, c)
		}
	}
	return "$'" + b.String() + "'"
}
