package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"example.com/simrun/report/internal/outline"
	"example.com/simrun/report/internal/words"
)

// Drills is how a cluster's workloads fared in some drills.
type Drills struct {
	Name string
	// Played names the release and the engine. It may be empty.
	Played string
	// Incomplete, if set, says why the drills stopped early.
	Incomplete string
	Notes      []string
	Rows       []DrillRow
	Options
}

// DrillRow is one workload in one drill.
type DrillRow struct {
	Drill, Object string
	OK, Stuck     bool
	// Incomplete, if set, says why there is no verdict, and overrides OK.
	Incomplete         string
	Replicas, MinReady int
	// Down is the time in which no pod served, and Lost that in which traffic reached a stopped one.
	Down, Lost time.Duration
	// Simulated is how long the run that was measured lasted.
	Simulated time.Duration
	// Cause and Advice are equal in rows that fail alike. Remedy is YAML that follows the advice.
	Cause, Advice, Remedy string
	// Source is the text of the row's scenario, and File where that was saved, if anywhere.
	Source, File string
	// Run supplies the timeline.
	Run Variant
}

// Write renders the drills as [Text], [JUnit], [HTML], [SVG], [PNG] or [PDF].
func (d Drills) Write(w io.Writer, f Format) error {
	switch f {
	case Text:
		return writeText(w, d.Options, func(t *terminal) { t.drills(d) })
	case JUnit:
		return d.writeJUnit(w)
	default:
		return writeDocument(w, f, d.document(f == HTML))
	}
}

// Save is like [Report.Save], for the paths that [CheckReportPath] accepts.
func (d Drills) Save(path string) error { return save(path, d.Write, pictureFormats()) }

func (r DrillRow) verdict() outline.Verdict {
	return Variant{OK: r.OK, Incomplete: r.Incomplete}.verdict()
}

// span is a length of time in two or three figures, which is never zero.
func span(d time.Duration) string {
	switch {
	case d < 10*time.Second:
		return fmt.Sprintf("%.1fs", max(d.Seconds(), 0.1))
	case d < 100*time.Second:
		return fmt.Sprintf("%.0fs", d.Seconds())
	}
	return fmt.Sprintf("%.0fm", d.Minutes())
}

// cell is the row's place in the table.
func (r DrillRow) cell() string {
	switch {
	case r.Incomplete != "":
		return "unknown"
	case r.OK:
		return "ok"
	case r.Stuck:
		return "stuck"
	case r.Down > 0:
		return "down " + span(r.Down)
	}
	return "lost " + span(r.Lost)
}

// outcome is all that was measured, in words.
func (r DrillRow) outcome() string {
	if r.Incomplete != "" {
		return r.Incomplete
	}
	parts := []string{fmt.Sprintf("at least %d of %s served", r.MinReady, words.Count(r.Replicas, "pod"))}
	if r.Down > 0 {
		parts[0] = "no pod served for " + span(r.Down)
	}
	if r.Lost > 0 {
		parts = append(parts, "traffic reached a stopped pod for "+span(r.Lost))
	}
	if r.Stuck {
		parts = append(parts, "it never ended")
	}
	return strings.Join(parts, "; ")
}

// distinct lists the values that rows have for a field, in order of appearance.
func distinct(rows []DrillRow, field func(DrillRow) string) (values []string) {
	met := map[string]bool{}
	for _, r := range rows {
		if value := field(r); !met[value] {
			values, met[value] = append(values, value), true
		}
	}
	return values
}

func drillOf(r DrillRow) string  { return r.Drill }
func objectOf(r DrillRow) string { return r.Object }

const (
	notDrilled = "-"
	cellKey    = "down: no pod served. lost: traffic reached a stopped pod. stuck: it never ended."
	noRemedy   = "none was found"
)

// table has a row for each workload, and a column for each drill.
func (d Drills) table() *outline.Table {
	drills, cells := distinct(d.Rows, drillOf), map[[2]string]string{}
	for _, r := range d.Rows {
		cells[[2]string{r.Object, r.Drill}] = r.cell()
	}
	table := &outline.Table{Title: "Workloads against drills", Key: cellKey, Head: append([]string{"workload"}, drills...)}
	for _, object := range distinct(d.Rows, objectOf) {
		line := []string{object}
		for _, drill := range drills {
			line = append(line, cmp.Or(cells[[2]string{object, drill}], notDrilled))
		}
		table.Rows = append(table.Rows, line)
	}
	return table
}

func (d Drills) summary() (outline.Verdict, string) {
	worst := outline.Passed
	for _, r := range d.Rows {
		worst = max(worst, r.verdict())
	}
	passing := slices.DeleteFunc(distinct(d.Rows, objectOf), func(object string) bool {
		return slices.ContainsFunc(d.Rows, func(r DrillRow) bool { return r.Object == object && r.verdict() != outline.Passed })
	})
	text := fmt.Sprintf("%s: %d of %s came through %s", d.Name, len(passing), words.Count(len(distinct(d.Rows, objectOf)), "workload"),
		words.Count(len(distinct(d.Rows, drillOf)), "drill")) + aside(d.Played)
	if d.Incomplete != "" {
		return max(worst, outline.Undecided), text + "; " + d.Incomplete
	}
	return worst, text
}

// failures groups the rows that fail alike.
func (d Drills) failures() (groups [][]DrillRow) {
	for _, r := range d.Rows {
		i := slices.IndexFunc(groups, func(g []DrillRow) bool {
			return g[0].Cause == r.Cause && g[0].Advice == r.Advice && g[0].Incomplete == r.Incomplete
		})
		switch {
		case r.verdict() == outline.Passed:
		case i < 0:
			groups = append(groups, []DrillRow{r})
		default:
			groups[i] = append(groups[i], r)
		}
	}
	return groups
}

func (t *terminal) drills(d Drills) {
	v, summary := d.summary()
	fmt.Fprintf(t, "%s  %s\n", t.badge(v), t.paint(bold, summary))
	t.notes(d.Notes)
	fmt.Fprintln(t)
	t.drillTable(d.table())
	groups := d.failures()
	if len(groups) > 0 {
		t.prose(cellKey)
	}
	for i, g := range groups {
		first := g[0]
		fmt.Fprintf(t, "\n%d. %s: %s\n", i+1, t.paint(red, words.List(distinct(g, drillOf), "and")), t.paint(bold, someOf(distinct(g, objectOf))))
		fmt.Fprintf(t, "   %s\n", t.paint(plain, cmp.Or(first.Incomplete, first.Cause)))
		t.remedy("   ", first)
		if first.File != "" {
			t.field("   ", faint, "replay", Command(first.Run.Replay...))
		}
	}
}

// someOf names the first workloads, and counts the rest.
func someOf(objects []string) string {
	const named = 2
	if len(objects) > named+1 {
		objects = append(objects[:named:named], words.Number(len(objects)-named)+" more")
	}
	return words.List(objects, "and")
}

func (t *terminal) remedy(indent string, r DrillRow) {
	if r.verdict() == outline.Failed {
		t.field(indent, bold, "remedy", cmp.Or(r.Advice, noRemedy))
	}
	for line := range strings.Lines(r.Remedy) {
		fmt.Fprintf(t, "%s  %s\n", indent, t.paint(plain, strings.TrimSuffix(line, "\n")))
	}
}

func (t *terminal) drillTable(table *outline.Table) {
	lines, widths := append([][]string{table.Head}, table.Rows...), make([]int, len(table.Head))
	for _, line := range lines {
		for i, cell := range line {
			widths[i] = max(widths[i], utf8.RuneCountInString(Printable(cell)))
		}
	}
	for row, line := range lines {
		for i, cell := range line {
			s := red
			switch {
			case row == 0:
				s = faint
			case i == 0 || cell == "ok" || cell == notDrilled:
				s = plain
			}
			fmt.Fprint(t, "  ", t.paint(s, cell))
			if i < len(line)-1 {
				fmt.Fprint(t, strings.Repeat(" ", widths[i]-utf8.RuneCountInString(Printable(cell))))
			}
		}
		fmt.Fprintln(t)
	}
}

// document has the rows that fail first. Unless it is whole, it has one of each group alone.
func (d Drills) document(whole bool) outline.Document {
	doc := outline.Document{Start: d.Start, Notes: d.Notes, Index: d.table()}
	doc.Verdict, doc.Title = d.summary()
	var rows []DrillRow
	for _, g := range d.failures() {
		if !whole {
			g = g[:1]
		}
		rows = append(rows, g...)
	}
	if whole {
		rows = append(rows, slices.DeleteFunc(slices.Clone(d.Rows), func(r DrillRow) bool { return r.verdict() != outline.Passed })...)
	}
	doc.Index.Links = map[outline.Cell]int{}
	objects := distinct(d.Rows, objectOf)
	for i, r := range rows {
		doc.Index.Links[outline.Cell{Row: slices.Index(objects, r.Object), Column: slices.Index(doc.Index.Head, r.Drill)}] = i
		section := outline.Section{Workload: r.Object,
			Title: r.Object + ", " + r.Drill, Description: cmp.Or(r.Incomplete, r.Cause), Verdict: r.verdict(), Remedy: r.Remedy,
			Source: r.Source, File: strings.ReplaceAll(r.Object, "/", "-") + "-" + r.Drill,
			Runs: []outline.Run{r.Run.run(r.verdict(), r.outcome())},
		}
		if r.verdict() == outline.Failed {
			section.Advice = cmp.Or(r.Advice, noRemedy)
		}
		doc.Sections = append(doc.Sections, section)
	}
	return doc
}

// writeJUnit makes a suite of each workload and a case of each of its rows.
func (d Drills) writeJUnit(w io.Writer) error {
	var suites []junitSuite
	for _, object := range distinct(d.Rows, objectOf) {
		suite := junitSuite{Name: Printable(object)}
		for _, r := range d.Rows {
			if r.Object == object {
				suite.add(r.Drill, r.verdict(), r.Simulated, r.junitProblem())
			}
		}
		suites = append(suites, suite)
	}
	return writeSuites(w, suites)
}

func (r DrillRow) junitProblem() junitProblem {
	if r.verdict() == outline.Passed {
		return junitProblem{Details: r.outcome()}
	}
	var details strings.Builder
	_ = writeText(&details, Options{}, func(t *terminal) { // a Builder takes all that it is given
		t.field("", plain, "cause", r.Cause)
		t.remedy("", r)
	})
	harm, _, _ := strings.Cut(r.cell(), " ")
	return junitProblem{Message: r.outcome(), Type: harm, Details: details.String()}
}
