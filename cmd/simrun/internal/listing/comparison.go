package listing

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"example.com/simrun/model/explore"
	"example.com/simrun/report"
)

// Comparison writes where the engines differ. Of generated scenarios, it shows those that
// are the first with some kind of difference.
func Comparison(w io.Writer, c *explore.Comparison, generated bool) {
	met := map[string]bool{}
	runs, differing, incomplete := 0, 0, 0
	for _, s := range c.Scenarios {
		runs, differing = runs+s.Runs, differing+min(len(s.Differences), 1)
		name, fresh := report.Printable(s.Name), slices.ContainsFunc(s.Differences, func(d explore.Difference) bool { return !met[d.Kind] })
		switch {
		case len(s.Differences) > 0 && (fresh || s.Shrunk || !generated):
			fmt.Fprintf(w, "DIFFERS  %s, with seed %d\n", name, s.Seed)
			writeDifferences(w, s)
		case len(s.Differences) == 0 && s.Incomplete == "" && !generated:
			fmt.Fprintf(w, "same     %s, in %s\n", name, Count(s.Runs, "real run"))
		}
		if s.Incomplete != "" {
			incomplete++
		}
		if s.Incomplete != "" && (!generated || s.Scenario != "") {
			fmt.Fprintf(w, "UNKNOWN  %s was not compared: %s\n", name, report.Printable(s.Incomplete))
		}
		for _, d := range s.Differences {
			met[d.Kind] = true
		}
	}
	fmt.Fprintf(w, "%d of %s differ from Kubernetes %s, in %s", differing, Count(len(c.Scenarios), "scenario"), c.Kubernetes, Count(runs, "real run"))
	if incomplete > 0 {
		fmt.Fprintf(w, "; %d could not be compared", incomplete)
	}
	fmt.Fprintln(w)
}

func writeDifferences(w io.Writer, s explore.Compared) {
	for _, d := range s.Differences {
		subject := strings.TrimPrefix(d.Object+": "+d.What, ": ")
		fmt.Fprintf(w, "  %s\n    model  %s\n    real   %s\n", report.Printable(subject), report.Printable(d.Model), report.Printable(d.Real))
	}
	for _, note := range s.Known {
		fmt.Fprintf(w, "  known: %s\n", note)
	}
	switch {
	case s.File != "":
		fmt.Fprintf(w, "  saved as %s\n", report.Printable(s.File))
	case s.Scenario != "":
		fmt.Fprintln(w)
		for line := range strings.Lines(s.Scenario) {
			fmt.Fprint(w, "    ", line)
		}
	}
	fmt.Fprintln(w)
}
