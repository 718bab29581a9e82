package yamlfile

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"example.com/simrun/scenarios/internal/phrase"
)

// How much an error shows.
const (
	ExcerptWidth = 120 // characters of a source line that an error shows
	maxShown     = 200 // problems that one error spells out
)

// File is a file after decoding: UTF-8, with LF line ends.
type File struct {
	Name string
	Text []byte
	// Private keeps the file's lines out of errors, as they may hold secrets.
	Private bool

	lineStarts []int // filled on first use
}

// Problem is one fault in the input. Line and column count from 1; a line of zero
// means the file as a whole.
type Problem struct {
	file         *File
	Line, Column int
	Message      string
}

// ProblemAt is a problem at a line and column.
func (f *File) ProblemAt(line, column int, format string, args ...any) Problem {
	return Problem{f, line, column, fmt.Sprintf(format, args...)}
}

// ProblemIn is a problem with a YAML node.
func (f *File) ProblemIn(n *yaml.Node, format string, args ...any) Problem {
	return f.ProblemAt(n.Line, n.Column, format, args...)
}

// problemAtByte is a problem at an offset in the text.
func (f *File) problemAtByte(offset int, format string, args ...any) Problem {
	before := f.Text[:offset]
	start := bytes.LastIndexByte(before, '\n') + 1
	return f.ProblemAt(bytes.Count(before, []byte("\n"))+1, utf8.RuneCount(before[start:])+1, format, args...)
}

// Line is the text of a line, or nil if there is no such line.
func (f *File) Line(number int) []byte {
	if f.lineStarts == nil {
		offset := 0
		for line := range bytes.Lines(f.Text) {
			f.lineStarts = append(f.lineStarts, offset)
			offset += len(line)
		}
	}
	if number < 1 || number > len(f.lineStarts) {
		return nil
	}
	line, _, _ := bytes.Cut(f.Text[f.lineStarts[number-1]:], []byte("\n"))
	return line
}

// String is FILE:LINE:COLUMN: MESSAGE, then the line with a mark under the column.
func (p Problem) String() string {
	name, message := phrase.Printable(p.file.Name), phrase.Printable(p.Message)
	if p.Line == 0 {
		return name + ": " + message
	}
	head := fmt.Sprintf("%s:%d:%d: %s", name, p.Line, max(p.Column, 1), message)
	if p.file.Private {
		return head
	}
	before, after := excerpt(p.file.Line(p.Line), p.Column)
	if strings.TrimSpace(before+after) == "" {
		return head
	}
	indent := strings.Repeat(" ", utf8.RuneCountInString(before))
	return fmt.Sprintf("%s\n%5d | %s%s\n      | %s^", head, p.Line, before, after, indent)
}

// excerpt splits a line at a column, and clips and escapes both sides.
func excerpt(line []byte, column int) (before, after string) {
	at := 0
	for ; column > 1 && at < len(line); column-- {
		_, size := utf8.DecodeRune(line[at:])
		at += size
	}
	const reach = utf8.UTFMax * (ExcerptWidth + 1)
	left, right := bytes.Runes(line[max(at-reach, 0):at]), bytes.Runes(line[at:min(at+reach, len(line))])
	if room := max(ExcerptWidth-len(right), ExcerptWidth/2); len(left) > room {
		left = append([]rune{'…'}, left[len(left)-room:]...)
	}
	return phrase.Printable(string(left)), phrase.Printable(phrase.Clip(string(right), ExcerptWidth+1-len(left)))
}

// Problems is everything that is wrong with some input. If not empty, it is an error.
type Problems []Problem

// Err is nil if there are no problems. Otherwise it has them in the order of their
// files and lines, without the repeats that aliases cause.
func (ps Problems) Err() error {
	if len(ps) == 0 {
		return nil
	}
	rank, seen := map[*File]int{}, map[Problem]bool{}
	var distinct Problems
	for _, p := range ps {
		if _, ok := rank[p.file]; !ok {
			rank[p.file] = len(rank)
		}
		if !seen[p] {
			seen[p] = true
			distinct = append(distinct, p)
		}
	}
	slices.SortStableFunc(distinct, func(a, b Problem) int {
		return cmp.Or(rank[a.file]-rank[b.file], a.Line-b.Line, a.Column-b.Column)
	})
	return distinct
}

func (ps Problems) Error() string {
	var parts []string
	for _, p := range ps[:min(len(ps), maxShown)] {
		parts = append(parts, p.String())
	}
	if len(ps) > maxShown {
		parts = append(parts, fmt.Sprintf("and %d more problems", len(ps)-maxShown))
	}
	return strings.Join(parts, "\n")
}
