package page

import (
	"encoding/base64"
	"html/template"
	"strings"

	"example.com/simrun/report/internal/words"
)

// listing is text to be copied or saved.
type listing struct {
	Text, LeftOut string
	// Exact is the text in base64, if it had to be changed to be shown.
	Exact string
	// File is a name to save it under, or empty.
	File string
}

// newListing keeps the lines of source that fit in budget once they are escaped.
func newListing(source, file string, budget int) listing {
	var b strings.Builder
	lines := words.Lines(source)
	for i, line := range lines {
		const widestEscape = len("&#43;")
		budget -= len(template.HTMLEscapeString(line)) + strings.Count(line, "+")*widestEscape + 1
		if budget < 0 {
			return listing{Text: b.String(), LeftOut: "Left out: the last " + words.Count(len(lines)-i, "line") + "."}
		}
		b.WriteString(line + "\n")
	}
	l := listing{Text: b.String(), File: file}
	if l.Text != source {
		l.Exact = base64.StdEncoding.EncodeToString([]byte(source))
	}
	return l
}
