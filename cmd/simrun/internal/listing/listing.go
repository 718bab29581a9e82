// Package listing writes the tables that commands print.
package listing

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"example.com/simrun/report"
)

const proseWidth = 96

// table writes rows in aligned columns. Each cell stays text.
func table(w io.Writer, indent string, rows [][]string) {
	var aligned strings.Builder
	columns := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = report.Printable(cell)
		}
		fmt.Fprintln(columns, indent+strings.Join(cells, "\t"))
	}
	_ = columns.Flush() // a Builder takes everything
	for line := range strings.Lines(aligned.String()) {
		fmt.Fprintln(w, strings.TrimRight(line, " \n"))
	}
}

// wrapped is the rows of a table that put text beside a label, broken between words.
func wrapped(label, text string, width int) [][]string {
	rows := [][]string{{label, ""}}
	for word := range strings.FieldsSeq(text) {
		if last := rows[len(rows)-1]; len(last[1])+len(word) < width {
			last[1] = strings.TrimSpace(last[1] + " " + word)
		} else {
			rows = append(rows, []string{"", word})
		}
	}
	return rows
}

// Count is a number and a noun that agrees with it.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

func join[T any](items []T, separator string) string {
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = fmt.Sprint(item)
	}
	return strings.Join(words, separator)
}
