package yamlfile

import (
	"bytes"
	"fmt"
	"io"
	"regexp"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// maxRetraced is the size of file up to which a syntax error's line is worth
// parsing again for.
const maxRetraced = 1 << 20

var (
	syntaxMessage = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)$`)
	bareStar      = regexp.MustCompile(`[:,\[-] *\*`)
)

// SyntaxProblem places the parser's error, and adds the likely cause.
func (f *File) SyntaxProblem(err error) Problem {
	if p, found := f.Unreadable(); found {
		return p
	}
	parts := syntaxMessage.FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(parts[1])
	line, message := max(line, 1), parts[2]
	if len(f.Text) <= maxRetraced {
		line = faultyLine(JoinSurrogates(f.Text))
	}
	if at := bytes.Index(f.Text, []byte(":\u00a0")); at >= 0 {
		if p := f.problemAtByte(at+1, "%s; put a plain space after the colon, not a no-break space", message); p.Line == line || p.Line == line-1 {
			return p
		}
	}
	text := f.Line(line)
	at := len(text) - len(bytes.TrimLeft(text, " "))
	star := bareStar.FindIndex(text)
	switch odd, _ := utf8.DecodeRune(text[at:]); {
	case strings.Contains(message, "exceeded max depth"):
		message = fmt.Sprintf("nesting is deeper than the limit of %d", maxNesting)
	case bytes.HasPrefix(text[at:], []byte("```")):
		message += "; remove the Markdown code fence"
	case odd == '\t':
		message += "; indent with spaces, not tabs"
	case odd == '\u00a0':
		message += "; indent with plain spaces, not no-break spaces"
	case star != nil && strings.Contains(message, "alphabetic or numeric"):
		at, message = star[1]-1, message+`; a value that starts with "*" needs quotes`
	case strings.HasPrefix(message, "mapping values are not allowed"):
		message += `; check the indentation, and quote a value that holds ": "`
	}
	return f.ProblemAt(line, utf8.RuneCount(text[:at])+1, "%s", message)
}

// Unreadable finds the first character that no YAML may hold.
func (f *File) Unreadable() (Problem, bool) {
	for i := 0; i < len(f.Text); {
		r, size := utf8.DecodeRune(f.Text[i:])
		switch {
		case r == utf8.RuneError && size == 1:
			return f.problemAtByte(i, "byte 0x%X is not UTF-8: save the file as UTF-8 or UTF-16", f.Text[i]), true
		case r < ' ' && r != '\n' && r != '\t', r >= 0x7f && r < 0xa0 && r != 0x85:
			return f.problemAtByte(i, "control character %U is not allowed in YAML or JSON", r), true
		}
		i += size
	}
	return Problem{}, false
}

// faultyLine is the line that brings a syntax error about. The parser names only the
// start of the enclosing block, so this goes back from where it stopped reading to
// the last line without which the error is another.
func faultyLine(text []byte) int {
	whole := &lineReader{rest: text}
	want := parseError(whole)
	failsWithout := func(dropped int) bool {
		kept := len(whole.ends) - dropped
		return kept > 0 && parseError(bytes.NewReader(text[:whole.ends[kept-1]])) == want
	}
	known, step := 0, 1
	for ; failsWithout(known + step); step *= 2 {
		known += step
	}
	known += sort.Search(step-1, func(i int) bool { return !failsWithout(known + i + 1) })
	return max(len(whole.ends)-known, 1)
}

func parseError(input io.Reader) string {
	for decoder := yaml.NewDecoder(input); ; {
		err := decoder.Decode(new(yaml.Node))
		if err != nil {
			return err.Error()
		}
	}
}

// lineReader gives at most one line a call.
type lineReader struct {
	rest    []byte
	ends    []int // where each line that was begun ends
	pending int   // bytes of the last of those still to give
	given   int
}

func (r *lineReader) Read(p []byte) (int, error) {
	if len(r.rest) == 0 {
		return 0, io.EOF
	}
	if r.pending == 0 {
		r.pending = bytes.IndexByte(r.rest, '\n') + 1
		if r.pending == 0 {
			r.pending = len(r.rest)
		}
		r.ends = append(r.ends, r.given+r.pending)
	}
	n := copy(p, r.rest[:r.pending])
	r.rest, r.pending, r.given = r.rest[n:], r.pending-n, r.given+n
	return n, nil
}
