package listing

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"example.com/simrun/model/explore"
	"example.com/simrun/report"
	"example.com/simrun/scenarios/spec"
)

// fewRuns is the number of violating runs below which a flip may be luck.
const fewRuns = 5

// History prints the stretches of eras that share a verdict, with the change that
// ends each.
func History(w io.Writer, name string, h *explore.HistoryResult) {
	if len(h.Eras) == 0 {
		return
	}
	fmt.Fprintf(w, "%s: %s of verdict over %s, with %s in each\n", report.Printable(name),
		Count(len(h.Flips)+len(h.LaterFlips), "change"), Count(len(h.Eras), "era"), Count(h.Eras[0].Runs, "run"))
	stretches(w, h.Eras, h.Flips)
	stretches(w, h.Later, h.LaterFlips)
	if len(h.Later) > 0 {
		fmt.Fprintf(w, "\nmodern is %s.\n", spec.Modern.Release())
	}
}

func stretches(w io.Writer, eras []explore.EraVerdict, flips []explore.Flip) {
	for rest := eras; len(rest) > 0; {
		n := 1
		for n < len(rest) && alike(rest[0], rest[n]) {
			n++
		}
		fmt.Fprintln(w)
		if i := slices.IndexFunc(flips, func(f explore.Flip) bool { return f.Era == rest[0].Era }); i >= 0 {
			fmt.Fprintf(w, "%s\n\n", describeFlip(flips[i]))
		}
		span := string(rest[0].Era)
		if n > 1 {
			span += " to " + string(rest[n-1].Era)
		}
		fmt.Fprintf(w, "  %-32s %s\n", span, report.Printable(describeStretch(rest[:n])))
		rest = rest[n:]
	}
}

// MayBeLuck reports whether some flip rests on so few violating runs that more seeds
// could undo it.
func MayBeLuck(h *explore.HistoryResult) bool {
	eras := slices.Concat(h.Eras, h.Later)
	for _, flip := range slices.Concat(h.Flips, h.LaterFlips) {
		i := slices.IndexFunc(eras, func(e explore.EraVerdict) bool { return e.Era == flip.Era })
		for _, invariant := range slices.Concat(flip.Breaks, flip.Mends) {
			if eras[i-1].Violated[invariant]+eras[i].Violated[invariant] < fewRuns {
				return true
			}
		}
	}
	return false
}

func broken(e explore.EraVerdict) []spec.Invariant { return slices.Sorted(maps.Keys(e.Violated)) }

func alike(a, b explore.EraVerdict) bool {
	return a.Incomplete == b.Incomplete && slices.Equal(broken(a), broken(b))
}

func describeFlip(f explore.Flip) string {
	var effects []string
	if len(f.Mends) > 0 {
		effects = append(effects, "mends "+join(f.Mends, " and "))
	}
	if len(f.Breaks) > 0 {
		effects = append(effects, "breaks "+join(f.Breaks, " and "))
	}
	return fmt.Sprintf("%s (%s) %s, with %s", f.Change, f.Date, strings.Join(effects, " and "), strings.Join(f.Sets, ", "))
}

func describeStretch(eras []explore.EraVerdict) string {
	if eras[0].Incomplete != "" {
		return "NO VERDICT: " + eras[0].Incomplete
	}
	var parts []string
	for _, invariant := range broken(eras[0]) {
		least, most := eras[0].Runs, 0
		for _, e := range eras {
			least, most = min(least, e.Violated[invariant]), max(most, e.Violated[invariant])
		}
		share := join(slices.Compact([]int{least, most}), " to ")
		parts = append(parts, fmt.Sprintf("%s in %s of %s", invariant, share, Count(eras[0].Runs, "run")))
	}
	if len(parts) == 0 {
		return "no violation"
	}
	return "breaks " + strings.Join(parts, "; ")
}
