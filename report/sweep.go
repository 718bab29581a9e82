package report

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"time"

	"example.com/simrun/report/internal/chart"
	"example.com/simrun/report/internal/words"
)

// Sweep is the share of runs that violate, as one value varies.
type Sweep struct {
	// Name is the scenario's name, and Key what was varied.
	Name, Key string
	// Durations says that each point's Value is a [time.Duration].
	Durations bool
	// Points are in rising order of Value.
	Points []Point
	Notes  []string
	// Era, the Settings changed from it as KEY=VALUE, and the command that repeats the sweep, one
	// unquoted word an element, are shown in pictures and pages. Any may be empty.
	Era              string
	Settings, Replay []string
	Options
}

// Point counts the runs made with one value in a [Sweep].
type Point struct {
	Value           int64
	Runs, Violating int
}

// Write renders the sweep as [Text], [HTML], [SVG], [PNG] or [PDF].
func (s Sweep) Write(w io.Writer, f Format) error {
	switch f {
	case Text:
		return writeText(w, s.Options, func(t *terminal) { t.sweep(s) })
	case HTML:
		return writeDocument(w, f, s.document())
	default:
		return writePicture(w, f, chart.Curve(s.shares()))
	}
}

// Save is like [Report.Save], for the paths that [CheckReportPath] accepts.
func (s Sweep) Save(path string) error { return save(path, s.Write, pictureFormats()) }

// remarks is the notes, after what the runs were made with.
func (s Sweep) remarks() []string {
	if s.Era == "" {
		return s.Notes
	}
	with := "no setting changed"
	if len(s.Settings) > 0 {
		with = words.List(s.Settings, "and")
	}
	return append([]string{"era " + s.Era + ", with " + with}, s.Notes...)
}

func (p Point) share() float64 { return float64(p.Violating) / float64(max(p.Runs, 1)) }

func (s Sweep) label(value int64) string {
	if s.Durations {
		return words.Span(time.Duration(value))
	}
	return strconv.FormatInt(value, 10)
}

// harm returns the indexes of the first and last points with a violation, or -1.
func (s Sweep) harm() (first, last int) {
	first, last = -1, -1
	for i, p := range s.Points {
		if p.Violating == 0 {
			continue
		}
		if first < 0 {
			first = i
		}
		last = i
	}
	return first, last
}

// conclusion says where the harm lies, claiming no more than the points show.
func (s Sweep) conclusion() string {
	if len(s.Points) == 0 {
		return "no values were tried"
	}
	at := func(i int) string { return s.label(s.Points[i].Value) }
	first, last := s.harm()
	end := len(s.Points) - 1
	switch {
	case first < 0:
		return fmt.Sprintf("no run violates with %s from %s to %s", s.Key, at(0), at(end))
	case !slices.ContainsFunc(s.Points, func(p Point) bool { return p.Violating == 0 }):
		return fmt.Sprintf("there is harm at every value of %s, from %s to %s", s.Key, at(0), at(end))
	case first == 0 && last == end:
		return fmt.Sprintf("there is harm at both ends, with %s at %s and at %s", s.Key, at(0), at(end))
	case first == 0:
		return fmt.Sprintf("harm ends after %s is %s (none from %s on)", s.Key, at(last), at(last+1))
	case last == end:
		return fmt.Sprintf("harm starts when %s is %s (none up to %s)", s.Key, at(first), at(first-1))
	default:
		return fmt.Sprintf("harm starts when %s is %s, and ends after %s", s.Key, at(first), at(last))
	}
}
