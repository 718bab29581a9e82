package kubeyaml

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"example.com/simrun/scenarios/internal/phrase"
	"example.com/simrun/scenarios/internal/yamlfile"
)

// Any line of a manifest may hold Secret data, an environment value or an
// annotation, above all in a broken file. So an error shows only the layout of its
// line, and the words on it that are known to be none of these.

// lineWord is a key or a value on a line.
type lineWord struct {
	line int
	text string
}

var (
	lineLayout = regexp.MustCompile(`^([ \t]*(?:- +)*)(["']?([\w./-]+)["']?[ \t]*:(?:[ \t]+|$))?(.*)$`)
	plainKeys  = append(strings.Fields(`apiVersion kind metadata name namespace labels annotations items
		env value data stringData ports type`), modelledFields...)
)

// reveal lets errors show a key or a value.
func (f *manifestFile) reveal(n *yaml.Node) { f.revealed[lineWord{n.Line, n.Value}] = true }

// quoteWord quotes a value up to its first space. What follows may be later lines,
// which a slip in quoting or indentation has joined to it.
func quoteWord(value string) string {
	word := strings.TrimSpace(value)
	if end := strings.IndexFunc(word, unicode.IsSpace); end >= 0 {
		value = word[:end] + " …"
	}
	return phrase.Quote(value)
}

// maskLines gives the shown file the lines that its problems are on.
func (f *manifestFile) maskLines() {
	var numbers []int
	for _, p := range f.found {
		numbers = append(numbers, p.Line)
	}
	slices.Sort(numbers)
	at := 1
	for _, number := range slices.Compact(numbers) {
		if number >= at {
			f.shown.Text = append(f.shown.Text, bytes.Repeat([]byte("\n"), number-at)...)
			f.shown.Text, at = append(f.shown.Text, f.maskLine(number)...), number
		}
	}
}

func (f *manifestFile) maskLine(number int) string {
	line := f.source.Line(number)
	parts := lineLayout.FindStringSubmatch(string(line[:min(len(line), 4*yamlfile.ExcerptWidth)]))
	indent, keyAndColon, key, rest := parts[1], parts[2], parts[3], parts[4]
	value, _, _ := strings.Cut(rest, " #")
	switch {
	case key != "" && !f.revealed[lineWord{number, key}] && !slices.Contains(plainKeys, key):
		return ""
	case value == "" || f.revealed[lineWord{number, strings.Trim(value, `"', `)}]:
		return indent + keyAndColon + value
	case strings.HasPrefix(value, "{{"):
		return indent + keyAndColon + "{{ … }}"
	case key == "":
		return ""
	}
	return indent + keyAndColon + "…"
}
