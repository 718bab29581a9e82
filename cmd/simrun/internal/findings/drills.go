package findings

import (
	"time"

	"example.com/simrun/cmd/simrun/internal/input"
	"example.com/simrun/model/drill"
	"example.com/simrun/model/present"
	"example.com/simrun/report"
)

// SaveRows writes the scenario of each row that does not pass in a prepared folder, and
// sets its File.
func SaveRows(folder string, rows []drill.Row) (err error) {
	for i := 0; i < len(rows) && err == nil; i++ {
		if r := &rows[i]; !r.OK {
			r.File, err = SaveAs(folder, r.Object+"-"+string(r.Drill), r.Scenario)
		}
	}
	return err
}

// Drills sets out the drills, which partial says were cut short.
func Drills(name string, result *drill.Result, partial bool) report.Drills {
	out := report.Drills{Name: name, Played: present.Played(result.Engine, result.Kubernetes), Notes: result.Notes}
	if partial {
		out.Incomplete = "interrupted"
	}
	for _, r := range result.Rows {
		row := report.DrillRow{
			Drill: string(r.Drill), Object: r.Object, OK: r.OK, Stuck: r.Stuck, Incomplete: r.Incomplete,
			Replicas: r.Replicas, MinReady: r.MinReady, Down: time.Duration(r.Down), Lost: time.Duration(r.Lost),
			Cause: r.Cause, Advice: r.Advice, Remedy: r.Remedy, Source: r.Scenario, File: r.File, Simulated: time.Duration(r.End),
		}
		if r.Run != nil {
			row.Run = present.Variant(*r.Run, nil)
			row.Run.Name, row.Run.Note = "", "" // the notes of the whole have it
		}
		if r.File != "" {
			row.Run.Replay = append([]string{"simrun", "run", input.PathArg(r.File)}, input.Selection{Real: result.Engine == input.RealEngine}.Flags()...)
		}
		out.Rows = append(out.Rows, row)
	}
	return out
}
