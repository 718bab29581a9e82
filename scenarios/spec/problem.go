package spec

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

const (
	excerptWidth = 120 // characters of a source line that an error shows
	maxShown     = 200 // problems that one error spells out
)

// textFile is a file after decoding: UTF-8, with LF line ends.
type textFile struct {
	name string
	text []byte
	// private keeps the file's lines out of errors, as they may hold secrets.
	private bool

	lineStarts []int // filled on first use
}

// problem is one fault in the input. Line and column count from 1; a line of zero
// means the file as a whole.
type problem struct {
	file         *textFile
	line, column int
	message      string
}

// problemAt is a problem at a line and column.
func (f *textFile) problemAt(line, column int, format string, args ...any) problem {
	return problem{f, line, column, fmt.Sprintf(format, args...)}
}

// problemIn is a problem with a YAML node.
func (f *textFile) problemIn(n *yaml.Node, format string, args ...any) problem {
	return f.problemAt(n.Line, n.Column, format, args...)
}

// problemAtByte is a problem at an offset in the text.
func (f *textFile) problemAtByte(offset int, format string, args ...any) problem {
	before := f.text[:offset]
	start := bytes.LastIndexByte(before, '\n') + 1
	return f.problemAt(bytes.Count(before, []byte("\n"))+1, utf8.RuneCount(before[start:])+1, format, args...)
}

// line is the text of a line, or nil if there is no such line.
func (f *textFile) line(number int) []byte {
	if f.lineStarts == nil {
		offset := 0
		for line := range bytes.Lines(f.text) {
			f.lineStarts = append(f.lineStarts, offset)
			offset += len(line)
		}
	}
	if number < 1 || number > len(f.lineStarts) {
		return nil
	}
	line, _, _ := bytes.Cut(f.text[f.lineStarts[number-1]:], []byte("\n"))
	return line
}

// String is FILE:LINE:COLUMN: MESSAGE, then the line with a mark under the column.
func (p problem) String() string {
	name, message := printable(p.file.name), printable(p.message)
	if p.line == 0 {
		return name + ": " + message
	}
	head := fmt.Sprintf("%s:%d:%d: %s", name, p.line, max(p.column, 1), message)
	if p.file.private {
		return head
	}
	before, after := excerpt(p.file.line(p.line), p.column)
	if strings.TrimSpace(before+after) == "" {
		return head
	}
	indent := strings.Repeat(" ", utf8.RuneCountInString(before))
	return fmt.Sprintf("%s\n%5d | %s%s\n      | %s^", head, p.line, before, after, indent)
}

// excerpt splits a line at a column, and clips and escapes both sides.
func excerpt(line []byte, column int) (before, after string) {
	at := 0
	for ; column > 1 && at < len(line); column-- {
		_, size := utf8.DecodeRune(line[at:])
		at += size
	}
	const reach = utf8.UTFMax * (excerptWidth + 1)
	left, right := bytes.Runes(line[max(at-reach, 0):at]), bytes.Runes(line[at:min(at+reach, len(line))])
	if room := max(excerptWidth-len(right), excerptWidth/2); len(left) > room {
		left = append([]rune{'…'}, left[len(left)-room:]...)
	}
	return printable(string(left)), printable(clip(string(right), excerptWidth+1-len(left)))
}

// problems is everything that is wrong with some input. If not empty, it is an error.
type problems []problem

// err is nil if there are no problems. Otherwise it has them in the order of their
// files and lines, without the repeats that aliases cause.
func (ps problems) err() error {
	if len(ps) == 0 {
		return nil
	}
	rank, seen := map[*textFile]int{}, map[problem]bool{}
	var distinct problems
	for _, p := range ps {
		if _, ok := rank[p.file]; !ok {
			rank[p.file] = len(rank)
		}
		if !seen[p] {
			seen[p] = true
			distinct = append(distinct, p)
		}
	}
	slices.SortStableFunc(distinct, func(a, b problem) int {
		return cmp.Or(rank[a.file]-rank[b.file], a.line-b.line, a.column-b.column)
	})
	return distinct
}

func (ps problems) Error() string {
	var parts []string
	for _, p := range ps[:min(len(ps), maxShown)] {
		parts = append(parts, p.String())
	}
	if len(ps) > maxShown {
		parts = append(parts, fmt.Sprintf("and %d more problems", len(ps)-maxShown))
	}
	return strings.Join(parts, "\n")
}
