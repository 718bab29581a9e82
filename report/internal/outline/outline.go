// Package outline is what a picture or a page shows, whether it came from a
// run, a search or a sweep. Its strings are raw: whoever draws them escapes them.
package outline

import (
	"time"

	"example.com/simrun/sim"
)

// Verdict is how something went. A greater verdict outweighs a lesser.
type Verdict int

// The verdicts.
const (
	None Verdict = iota // nothing was being judged
	Passed
	Undecided
	Failed
)

func (v Verdict) String() string { return [...]string{"", "ok", "NO VERDICT", "FAIL"}[v] }

// Document is a whole picture or page. Without a Title, its sections speak for it.
type Document struct {
	Title    string
	Verdict  Verdict
	Notes    []string
	Sections []Section
	// Replay is the command that made the whole, if no run has one of its own.
	Replay string
	// Only a page has the rest. Index stands before the sections and leads to them, and Table after.
	Curve        *Curve
	Index, Table *Table
	// Start is the wall-clock time of 0s, or zero.
	Start time.Time
}

// Section is some runs that share a time axis.
type Section struct {
	Title, Description string
	Verdict            Verdict
	Notes              []string
	// Workload, unless empty, is the one that the timelines should favour.
	Workload string
	// Remedy is YAML to be copied, and Advice says what it does. Only a page has them.
	Advice, Remedy string
	// Source is the text of a scenario, and File a name to save it under, without the extension.
	Source, File string
	Runs         []Run
}

// Traces lists the traces of the section's runs. Some may be nil.
func (s Section) Traces() []*sim.Trace {
	traces := make([]*sim.Trace, len(s.Runs))
	for i, run := range s.Runs {
		traces[i] = run.Trace
	}
	return traces
}

// Run is one variant's verdict, and the run that shows it.
type Run struct {
	Title, Outcome string
	Verdict        Verdict
	Seed           uint64
	Notes          []string
	Replay         string
	Trace          *sim.Trace
}

// Table is rows of text under a heading.
type Table struct {
	Title string
	Head  []string
	Rows  [][]string
	// Links gives, for a cell of an index, the position of the section that it stands for.
	Links map[Cell]int
	// Key explains the words in the cells.
	Key string
}

// Cell is a place in a table's Rows.
type Cell struct{ Row, Column int }

// Curve is the share of runs that violate, against the value that Key names.
type Curve struct {
	Key string
	// Points are in rising order of X, and have Y from 0 to 1. Ticks have no Y.
	Points, Ticks []Point
}

// Point is a labelled place on a [Curve].
type Point struct {
	X, Y  float64
	Label string
}
