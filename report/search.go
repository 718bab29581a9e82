package report

import "io"

// Search is the outcome of looking for violations over many generated runs.
type Search struct {
	// Name says what was searched, such as a file's name. It may be empty.
	Name string
	// Played names the release and the engine. It may be empty.
	Played string
	Runs   int
	// Incomplete, if set, says why the search stopped early.
	Incomplete string
	Notes      []string
	// Reached counts the runs in which each kind of event happened.
	Reached     map[string]int
	Discoveries []Discovery
	// Brief leaves Reached and each Source out of [Text].
	Brief bool
	Options
}

// Discovery is one distinct way of breaking an invariant that a [Search] met.
type Discovery struct {
	Invariant string
	// FirstRun is the first run that met it, and Count the number that did.
	FirstRun, Count int
	// Source is the text of the shrunk scenario, and Steps its number of steps.
	Source string
	Steps  int
	// Unshrunk is set if the shrinking was cut short.
	Unshrunk bool
	// Cause, unless empty, is equal for discoveries that are told as one.
	Cause string
	// File is where Source was saved, if anywhere.
	File string
	// Run is a violating run of the shrunk scenario. Only its Era, Seed, Replay,
	// Trace, Warnings and PreventedBy are used.
	Run Variant
	// Confirmation, unless empty, says what came of replaying it on the real engine.
	Confirmation string
}

// Write renders the search as [Text], [HTML], [SVG], [PNG] or [PDF].
func (s Search) Write(w io.Writer, f Format) error {
	if f == Text {
		return writeText(w, s.Options, func(t *terminal) { t.search(s) })
	}
	return writeDocument(w, f, s.document())
}

// Save is like [Report.Save], for the paths that [CheckReportPath] accepts.
func (s Search) Save(path string) error { return save(path, s.Write, pictureFormats()) }
