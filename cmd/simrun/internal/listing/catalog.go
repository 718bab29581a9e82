package listing

import (
	"fmt"
	"io"
	"slices"

	"example.com/simrun/report"
	"example.com/simrun/scenarios"
	"example.com/simrun/scenarios/spec"
)

// Entry describes one bundled scenario.
type Entry struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// Violates is what any of its variants is meant to break.
	Violates []spec.Invariant `json:"violates"`
}

// Catalog describes the bundled scenarios.
type Catalog []Entry

// ReadCatalog reads every bundled scenario.
func ReadCatalog() (Catalog, error) {
	var catalog Catalog
	for _, name := range scenarios.Names() {
		text, _ := scenarios.Read(name)
		s, err := spec.Parse(name, text)
		if err != nil {
			return nil, err
		}
		violates := []spec.Invariant{}
		for _, v := range s.Variants {
			violates = append(violates, v.Violates...)
		}
		slices.Sort(violates)
		catalog = append(catalog, Entry{name, s.Description, slices.Compact(violates)})
	}
	return catalog, nil
}

// Write prints each name, with its description wrapped beside it.
func (c Catalog) Write(w io.Writer) {
	width := 0
	for _, entry := range c {
		width = max(width, len(entry.Name))
	}
	var rows [][]string
	for _, entry := range c {
		rows = append(rows, wrapped(entry.Name, entry.Description, proseWidth-width)...)
	}
	table(w, "", rows)
}

// Valid says that a scenario is sound, and what it holds.
func Valid(w io.Writer, s *spec.Scenario) {
	fmt.Fprintf(w, "ok  %s: %s, %s, %s, %s\n", report.Printable(s.File),
		Count(len(s.Nodes), "node"), Count(len(s.Objects), "object"), Count(len(s.Steps), "step"), Count(len(s.Variants), "variant"))
}
