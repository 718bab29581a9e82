package page

import "example.com/simrun/report/internal/outline"

// cell is one of an index. If it is Linked it leads to a Section, and has its Verdict.
type cell struct {
	Text    string
	Linked  bool
	Section int
	Verdict outline.Verdict
}

func cells(doc outline.Document) (rows [][]cell) {
	for i, texts := range doc.Index.Rows {
		row := make([]cell, len(texts))
		for j, text := range texts {
			c := cell{Text: text}
			c.Section, c.Linked = doc.Index.Links[outline.Cell{Row: i, Column: j}]
			if c.Linked {
				c.Verdict = doc.Sections[c.Section].Verdict
			}
			row[j] = c
		}
		rows = append(rows, row)
	}
	return rows
}
