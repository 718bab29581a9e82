package report

import (
	"cmp"
	"encoding/xml"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/simrun/report/internal/outline"
)

type junitCounts struct {
	Tests    int       `xml:"tests,attr"`
	Failures int       `xml:"failures,attr"`
	Errors   int       `xml:"errors,attr"`
	Skipped  int       `xml:"skipped,attr,omitempty"`
	Time     junitTime `xml:"time,attr"`
}

// junitTime is simulated time, so that equal results give equal bytes.
type junitTime time.Duration

// MarshalText implements [encoding.TextMarshaler].
func (t junitTime) MarshalText() ([]byte, error) {
	return strconv.AppendFloat(nil, time.Duration(t).Seconds(), 'f', 3, 64), nil
}

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	Name    string   `xml:"name,attr"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Time    junitTime     `xml:"time,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Skipped *junitProblem `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
	// verdict is None if it was skipped.
	verdict outline.Verdict
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Details string `xml:",chardata"`
}

func (c *junitCounts) count(v outline.Verdict) {
	c.Tests++
	switch v {
	case outline.Failed:
		c.Failures++
	case outline.Undecided:
		c.Errors++
	case outline.None:
		c.Skipped++
	}
}

// writeJUnit makes a suite of each scenario and a case of each variant.
func (r Report) writeJUnit(w io.Writer) error {
	var suites []junitSuite
	for _, s := range r.Scenarios {
		suite := junitSuite{Name: Printable(s.Name)}
		for _, v := range s.Variants {
			var details strings.Builder
			if err := writeText(&details, Options{}, func(t *terminal) { t.details("", v) }); err != nil {
				return err
			}
			problem := junitProblem{Message: v.outcome(), Type: strings.Join(v.surprises(), ","), Details: details.String()}
			suite.add(v.Name, v.verdict(), v.Simulated, problem)
		}
		suites = append(suites, suite)
	}
	for _, skip := range r.Skipped {
		name := Printable(skip.Scenario)
		i := slices.IndexFunc(suites, func(s junitSuite) bool { return s.Name == name })
		if i < 0 {
			i, suites = len(suites), append(suites, junitSuite{Name: name})
		}
		skipped := junitCase{Class: name, Name: Printable(skip.Variant), Skipped: &junitProblem{Message: Printable(skip.Reason)}}
		suites[i].Cases = append(suites[i].Cases, skipped)
	}
	return writeSuites(w, suites)
}

// surprises lists the invariants that broke and were not meant to, then those that were meant to and held.
func (v Variant) surprises() []string {
	return slices.Concat(
		slices.DeleteFunc(v.broken(), func(name string) bool { return slices.Contains(v.Expected, name) }),
		slices.DeleteFunc(slices.Clone(v.Expected), func(name string) bool { return v.Violated[name] > 0 }),
	)
}

// add makes a case. Its problem's Type says what failed, and its Details are the output of one that passes.
func (s *junitSuite) add(name string, verdict outline.Verdict, simulated time.Duration, problem junitProblem) {
	c := junitCase{Class: s.Name, Name: Printable(name), Time: junitTime(simulated), verdict: verdict}
	problem.Message, problem.Type = Printable(problem.Message), Printable(cmp.Or(problem.Type, "failure"))
	switch verdict {
	case outline.Failed:
		c.Failure = &problem
	case outline.Undecided:
		c.Error, problem.Type = &problem, "no-verdict"
	default:
		c.Output = problem.Details
	}
	s.Cases = append(s.Cases, c)
}

// writeSuites adds up the cases, and writes the whole.
func writeSuites(w io.Writer, suites []junitSuite) error {
	all := junitSuites{Name: "simrun", Suites: suites}
	for i := range suites {
		for _, c := range suites[i].Cases {
			for _, counts := range []*junitCounts{&all.junitCounts, &suites[i].junitCounts} {
				counts.count(c.verdict)
				counts.Time += c.Time
			}
		}
	}
	encoded, err := xml.MarshalIndent(all, "", "  ")
	if err == nil {
		_, err = io.WriteString(w, xml.Header+string(encoded)+"\n")
	}
	return err
}
