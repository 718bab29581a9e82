package listing

import (
	"fmt"
	"maps"
	"slices"

	"example.com/simrun/model/present"

	"example.com/simrun/model/explore"
	"example.com/simrun/report"
	"example.com/simrun/scenarios/spec"
)

// Sweep sets out a sweep for package report, and counts its runs with no verdict.
func Sweep(name, key, meaning string, r *explore.SweepResult) (out report.Sweep, undecided int) {
	out = report.Sweep{Name: name, Key: key, Durations: true, Notes: []string{key + " is " + meaning}}
	if played := present.Played(r.Engine, r.Kubernetes); played != "" {
		out.Notes = append(out.Notes, "played on "+played)
	}
	out.Notes = append(out.Notes, r.Notes...)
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
		out.Notes = append(out.Notes, fmt.Sprintf("left out: %s that %s", Count(undecided, "run"), Undecided(r.Played)))
	}
	return out, undecided
}

// Undecided says what became of the runs that reached no verdict.
func Undecided(p explore.Played) string {
	if p.NoVerdict == nil {
		return "used up the event budget"
	}
	return "reached no verdict (the first: " + p.NoVerdict.Reason + ")"
}
