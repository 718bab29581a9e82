package listing

import (
	"fmt"
	"maps"
	"slices"

	"example.com/simrun/model/explore"
	"example.com/simrun/report"
	"example.com/simrun/scenarios/spec"
)

// Sweep sets out a sweep for package report, and counts its runs with no verdict.
func Sweep(name, key, meaning string, r *explore.SweepResult) (out report.Sweep, undecided int) {
	out = report.Sweep{Name: name, Key: key, Durations: true, Notes: []string{key + " is " + meaning}}
	violated := map[spec.Invariant]int{}
	for _, p := range r.Points {
		if undecided += p.Undecided; p.Runs > 0 {
			out.Points = append(out.Points, report.Point{Value: int64(p.Value), Runs: p.Runs, Violating: p.Violating})
		}
		maps.Copy(violated, p.Violated)
	}
	if len(violated) > 0 {
		out.Notes = append(out.Notes, "the harm is to "+join(slices.Sorted(maps.Keys(violated)), " and "))
	}
	if undecided > 0 {
		out.Notes = append(out.Notes, fmt.Sprintf("left out: %s that used up the event budget", Count(undecided, "run")))
	}
	return out, undecided
}
