package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/simrun/report/internal/outline"
	"example.com/simrun/report/internal/words"
)

func (v Variant) verdict() outline.Verdict {
	switch {
	case v.Incomplete != "":
		return outline.Undecided
	case v.OK:
		return outline.Passed
	default:
		return outline.Failed
	}
}

func (s Scenario) verdict() outline.Verdict {
	worst := outline.Passed
	for _, v := range s.Variants {
		worst = max(worst, v.verdict())
	}
	return worst
}

// title names the variant and, unless that would repeat it, its era.
func (v Variant) title() string {
	switch {
	case v.Name == "" || v.Name == v.Era:
		return v.Era
	case v.Era == "":
		return v.Name
	default:
		return v.Name + " (" + v.Era + ")"
	}
}

func (v Variant) broken() []string {
	names := slices.Sorted(maps.Keys(v.Violated))
	return slices.DeleteFunc(names, func(name string) bool { return v.Violated[name] == 0 })
}

// outcome says what was broken, on what.
func (v Variant) outcome() string { return v.breaches() + aside(v.Played) }

func aside(text string) string {
	if text == "" {
		return ""
	}
	return " (" + text + ")"
}

// breaches says what was broken, and how that compares with what was expected.
func (v Variant) breaches() string {
	var parts, unexpected, expected []string
	for _, name := range v.broken() {
		breach := "breaks " + name
		if v.Runs > 1 {
			breach += fmt.Sprintf(" in %s of %s", words.Number(v.Violated[name]), words.Count(v.Runs, "run"))
		}
		if slices.Contains(v.Expected, name) {
			expected = append(expected, breach)
		} else {
			unexpected = append(unexpected, breach)
		}
	}
	if len(unexpected) > 0 {
		parts = append(parts, words.List(unexpected, "and"))
	}
	if len(expected) > 0 {
		parts = append(parts, words.List(expected, "and")+", as expected")
	}
	if v.Incomplete != "" {
		return strings.Join(append(parts, v.Incomplete), "; ")
	}
	if len(parts) == 0 && v.Runs > 1 {
		parts = append(parts, "no violation in "+words.Count(v.Runs, "run"))
	} else if len(parts) == 0 {
		parts = append(parts, "no violation")
	}
	kept := slices.DeleteFunc(slices.Clone(v.Expected), func(name string) bool { return v.Violated[name] > 0 })
	if len(kept) > 0 {
		parts = append(parts, "was meant to break "+words.List(kept, "and"))
	}
	return strings.Join(parts, "; ")
}

// summary counts the scenarios by verdict, and names those that did not pass.
func (r Report) summary() (outline.Verdict, string) {
	const named = 5
	var names [outline.Failed + 1][]string
	worst := outline.Passed
	for _, s := range r.Scenarios {
		v := s.verdict()
		names[v] = append(names[v], s.Name)
		worst = max(worst, v)
	}
	text := fmt.Sprintf("%s of %s as expected", words.Number(len(names[outline.Passed])), words.Count(len(r.Scenarios), "scenario"))
	if len(names[outline.Failed]) > 0 {
		text += "; failed: " + words.Some(names[outline.Failed], named)
	}
	if len(names[outline.Undecided]) > 0 {
		text += "; no verdict: " + words.Some(names[outline.Undecided], named)
	}
	if len(r.Skipped) > 0 {
		text += "; " + words.Count(len(r.Skipped), "variant") + " skipped"
	}
	return worst, text
}

func (r Report) skipNotes() (notes []string) {
	for _, skip := range r.Skipped {
		notes = append(notes, skip.String())
	}
	return notes
}

// String says what was skipped, and why.
func (s Skip) String() string {
	return fmt.Sprintf("skipped the variant %q of %s: %s", s.Variant, s.Scenario, s.Reason)
}

func (s Search) summary() (outline.Verdict, string) {
	v, text := outline.Failed, s.tally()
	if len(s.Discoveries) == 0 {
		v, text = outline.Passed, "no finding"
	}
	text += " in " + words.Count(s.Runs, "run")
	if s.Name != "" {
		text += " of " + s.Name
	}
	text += aside(s.Played)
	if s.Incomplete != "" {
		return max(v, outline.Undecided), text + "; " + s.Incomplete
	}
	return v, text
}
