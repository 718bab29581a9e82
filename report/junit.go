package report

import (
	"encoding/xml"
	"io"
	"slices"
	"strings"

	"example.com/simrun/report/internal/outline"
)

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	Skipped  int `xml:"skipped,attr,omitempty"`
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
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Skipped *junitProblem `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Details string `xml:",chardata"`
}

func (c *junitCounts) count(v outline.Verdict) {
	c.Tests++
	switch v {
	case outline.Failed:
		c.Failures++
	case outline.Undecided:
		c.Errors++
	}
}

// writeJUnit makes a suite of each scenario and a case of each variant.
func (r Report) writeJUnit(w io.Writer) error {
	all := junitSuites{Name: "simrun"}
	for _, s := range r.Scenarios {
		suite := junitSuite{Name: Printable(s.Name)}
		for _, v := range s.Variants {
			c, err := newJUnitCase(suite.Name, v)
			if err != nil {
				return err
			}
			suite.Cases = append(suite.Cases, c)
			suite.count(v.verdict())
			all.count(v.verdict())
		}
		all.Suites = append(all.Suites, suite)
	}
	for _, skip := range r.Skipped {
		all.skip(skip)
	}
	encoded, err := xml.MarshalIndent(all, "", "  ")
	if err == nil {
		_, err = io.WriteString(w, xml.Header+string(encoded)+"\n")
	}
	return err
}

func (all *junitSuites) skip(skip Skip) {
	name := Printable(skip.Scenario)
	i := slices.IndexFunc(all.Suites, func(s junitSuite) bool { return s.Name == name })
	if i < 0 {
		i, all.Suites = len(all.Suites), append(all.Suites, junitSuite{Name: name})
	}
	suite := &all.Suites[i]
	suite.Cases = append(suite.Cases, junitCase{Class: name, Name: Printable(skip.Variant), Skipped: &junitProblem{Message: Printable(skip.Reason)}})
	for _, counts := range []*junitCounts{&all.junitCounts, &suite.junitCounts} {
		counts.Tests++
		counts.Skipped++
	}
}

func newJUnitCase(class string, v Variant) (junitCase, error) {
	var details strings.Builder
	err := writeText(&details, Options{}, func(t *terminal) { t.details("", v) })
	c := junitCase{Class: class, Name: Printable(v.Name)}
	problem := &junitProblem{Printable(v.outcome()), details.String()}
	switch v.verdict() {
	case outline.Failed:
		c.Failure = problem
	case outline.Undecided:
		c.Error = problem
	default:
		c.Output = problem.Details
	}
	return c, err
}
