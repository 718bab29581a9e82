package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/simrun/report/internal/words"
)

// Flaw is a known one of Kubernetes itself.
type Flaw struct {
	// Scenario is the bundled one that shows it. Each of the rest may be empty.
	Scenario, Upstream, FixedIn, Workaround string
}

func (f Flaw) String() string {
	text := "a flaw of Kubernetes itself"
	if f.Upstream != "" {
		text += ", " + f.Upstream
	}
	if f.FixedIn == "" {
		text += ", which no release mends yet"
	} else {
		text += ", which " + f.FixedIn + " mends"
	}
	return text + "; `simrun " + f.Scenario + "` shows it"
}

// causes groups the discoveries that have one cause. Those of no known flaw come first.
func (s Search) causes() (groups [][]Discovery) {
	for _, d := range s.Discoveries {
		i := slices.IndexFunc(groups, func(g []Discovery) bool { return d.Cause != "" && g[0].Cause == d.Cause })
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], d)
	}
	slices.SortStableFunc(groups, func(a, b []Discovery) int { return min(len(a[0].Run.Flaws), 1) - min(len(b[0].Run.Flaws), 1) })
	return groups
}

// tally counts the causes, and those among them that are known.
func (s Search) tally() string {
	causes := s.causes()
	text := words.Count(len(causes), "finding")
	known := len(slices.DeleteFunc(causes, func(g []Discovery) bool { return len(g[0].Run.Flaws) == 0 }))
	if known > 0 {
		text += " (" + words.Count(known, "known flaw") + " of Kubernetes)"
	}
	return text
}

func invariantsOf(group []Discovery) string {
	var names []string
	for _, d := range group {
		if !slices.Contains(names, d.Invariant) {
			names = append(names, d.Invariant)
		}
	}
	return words.List(names, "and")
}

func (d Discovery) outcome() string {
	size := "shrunk to " + words.Count(d.Steps, "step")
	if d.Unshrunk {
		size = words.Count(d.Steps, "step") + ", not fully shrunk"
	}
	return fmt.Sprintf("met in %s, first in run %s; %s", words.Count(d.Count, "run"), words.Number(d.FirstRun), size)
}

func (t *terminal) search(s Search) {
	v, summary := s.summary()
	fmt.Fprintf(t, "%s  %s\n", t.badge(v), t.paint(bold, summary))
	t.notes(s.Notes)
	causes := s.causes()
	firstKnown := slices.IndexFunc(causes, func(g []Discovery) bool { return len(g[0].Run.Flaws) > 0 })
	for i, group := range causes {
		switch {
		case i == firstKnown:
			fmt.Fprintf(t, "\n%s\n", t.paint(bold, "Known flaws of Kubernetes, which any manifests can meet:"))
		case i == 0 && firstKnown > 0:
			fmt.Fprintf(t, "\n%s\n", t.paint(bold, "Not known flaws of Kubernetes, so look at these first:"))
		}
		fmt.Fprintf(t, "\n%d. %s: %s\n", i+1, t.paint(red, invariantsOf(group)), group[0].outcome())
		t.discovery(group, s.Brief)
	}
	if len(s.Reached) == 0 || s.Brief {
		return
	}
	var reached []string
	for _, kind := range slices.Sorted(maps.Keys(s.Reached)) {
		reached = append(reached, fmt.Sprintf("%s=%d", kind, s.Reached[kind]))
	}
	fmt.Fprintln(t)
	t.prose("Runs that reached each event: " + strings.Join(reached, " "))
}

// discovery tells the first of a group in full.
func (t *terminal) discovery(group []Discovery, brief bool) {
	const indent = "   "
	d := group[0]
	t.details(indent, d.Run)
	t.field(indent, faint, "real", d.Confirmation)
	for _, each := range group {
		t.field(indent, faint, "saved as", each.File)
	}
	if d.File == "" && d.Source != "" && !brief {
		fmt.Fprintln(t)
		for _, line := range words.Lines(d.Source) {
			fmt.Fprintln(t, strings.TrimRight("     "+line, " "))
		}
	}
}
