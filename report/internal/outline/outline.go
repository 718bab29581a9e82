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
	// Figure is an SVG picture, and Table a list of figures. Only a page has them.
	Figure []byte
	Table  *Table
	// Start is the wall-clock time of 0s, or zero.
	Start time.Time
}

// Section is some runs that share a time axis.
type Section struct {
	Title, Description string
	Verdict            Verdict
	Notes              []string
	Source             string
	Runs               []Run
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
}
