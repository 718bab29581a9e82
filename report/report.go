// Package report turns the traces of simulated runs into things that people
// read: terminal text, timelines, a self-contained web page, and files for other
// tools.
//
// A [Report], a [Search] and a [Sweep] are plain values. Each has a Write method
// that takes a [Format], and a Save method that picks the format from a file's
// extension. Every string in them may come from a user, and stays text in every
// format.
package report

import (
	"io"
	"time"

	"example.com/simrun/sim"
)

// Report is the outcome of running some scenarios.
type Report struct {
	Scenarios []Scenario
	// Skipped is the variants that were not run. They count towards no verdict.
	Skipped []Skip
	Options
}

// Skip is a variant that was not run.
type Skip struct{ Scenario, Variant, Reason string }

// Options adjust how results look.
type Options struct {
	// Colour adds ANSI colours to [Text].
	Colour bool
	// Start, if set, is the wall-clock time that an [HTML] page shows for 0s.
	Start time.Time
}

// Scenario is one story, and how each way of running it went.
type Scenario struct {
	Name        string
	Description string
	// Source is the text of the scenario's file. An [HTML] page holds a copy.
	Source string
	// Notes are remarks on the scenario as a whole, such as what was assumed.
	Notes    []string
	Variants []Variant
}

// Variant is the outcome of all the runs of one variant of a scenario.
type Variant struct {
	Name string
	Era  string
	// Played names the release and the engine, and Note says how they fall short of
	// what was asked for. Either may be empty.
	Played, Note string
	// OK says that the invariants broken were exactly those Expected.
	OK       bool
	Runs     int
	Expected []string
	// Violated counts the runs that broke each invariant.
	Violated map[string]int
	// Incomplete, if set, says why there is no verdict, and overrides OK.
	Incomplete string
	Warnings   []string
	// PreventedBy lists single settings, as KEY=VALUE, that avoid the findings.
	PreventedBy []string

	// Seed, Replay and Trace describe one run: the first that violates, or else
	// the first.
	Seed uint64
	// Replay is the command that repeats the run, one unquoted word an element.
	Replay []string
	// Trace supplies the findings and the timeline. It may be nil.
	Trace *sim.Trace
	// Simulated is how long that run lasted, in simulated time.
	Simulated time.Duration
	// Observations and Shortfalls are harm in that run which the verdict does not show. A
	// shortfall is a line on a workload that dipped or is stuck.
	Observations []Observation
	Shortfalls   []string
	// Flaws are the known ones that are behind its findings.
	Flaws []Flaw
}

// Write renders the report in any [Format].
func (r Report) Write(w io.Writer, f Format) error {
	switch f {
	case Text:
		return writeText(w, r.Options, func(t *terminal) { t.report(r) })
	case JUnit:
		return r.writeJUnit(w)
	case JSONLines:
		return r.writeJSONLines(w)
	case Perfetto:
		return r.writePerfetto(w)
	default:
		return writeDocument(w, f, r.document())
	}
}

// Save writes the report in the format that the extension of path names. The
// file appears whole or not at all.
func (r Report) Save(path string) error {
	return save(path, r.Write, append(pictureFormats(), traceFormats()...))
}
