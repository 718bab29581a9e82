package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/simrun/report/internal/words"
)

// verdict is how a variant went. A greater verdict outweighs a lesser.
type verdict int

const (
	passed verdict = iota
	undecided
	failed
)

func (v verdict) String() string { return [...]string{"ok", "NO VERDICT", "FAIL"}[v] }

func (v Variant) verdict() verdict {
	switch {
	case v.Incomplete != "":
		return undecided
	case v.OK:
		return passed
	default:
		return failed
	}
}

func (s Scenario) verdict() verdict {
	worst := passed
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

// outcome says what was broken, and how that compares with what was expected.
func (v Variant) outcome() string {
	var parts []string
	for _, name := range v.broken() {
		part := "breaks " + name
		if v.Runs > 1 {
			part += fmt.Sprintf(" in %s of %s", words.Number(v.Violated[name]), words.Count(v.Runs, "run"))
		}
		if slices.Contains(v.Expected, name) {
			part += ", as expected"
		}
		parts = append(parts, part)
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
func (r Report) summary() (verdict, string) {
	const named = 5
	var names [failed + 1][]string
	worst := passed
	for _, s := range r.Scenarios {
		v := s.verdict()
		names[v] = append(names[v], s.Name)
		worst = max(worst, v)
	}
	text := fmt.Sprintf("%s of %s as expected", words.Number(len(names[passed])), words.Count(len(r.Scenarios), "scenario"))
	if len(names[failed]) > 0 {
		text += "; failed: " + words.Some(names[failed], named)
	}
	if len(names[undecided]) > 0 {
		text += "; no verdict: " + words.Some(names[undecided], named)
	}
	return worst, text
}

func (s Search) summary() (verdict, string) {
	v, text := failed, words.Count(len(s.Discoveries), "finding")
	if len(s.Discoveries) == 0 {
		v, text = passed, "no finding"
	}
	text += " in " + words.Count(s.Runs, "run")
	if s.Name != "" {
		text += " of " + s.Name
	}
	if s.Incomplete != "" {
		return max(v, undecided), text + "; " + s.Incomplete
	}
	return v, text
}

func (d Discovery) outcome() string {
	return fmt.Sprintf("met in %s, first in run %s; shrunk to %s",
		words.Count(d.Count, "run"), words.Number(d.FirstRun), words.Count(d.Steps, "step"))
}
