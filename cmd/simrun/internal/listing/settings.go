package listing

import (
	"fmt"
	"io"
	"strings"

	"example.com/simrun/scenarios/spec"
)

// Settings is every setting as one era has it, and the history that eras are named after.
type Settings struct {
	Era      spec.Era   `json:"era"`
	Settings []setting  `json:"settings"`
	History  []change   `json:"history"`
	Releases []spec.Era `json:"releases"`
	// ReleaseHistory has the changes between Releases, each dated by the first that has it.
	ReleaseHistory []change `json:"releaseHistory"`
}

type setting struct {
	Key     string   `json:"key"`
	Value   string   `json:"value"`
	Values  []string `json:"values,omitempty"`
	Meaning string   `json:"meaning"`
}

type change struct {
	ID   string   `json:"id"`
	Date string   `json:"date"`
	Sets []string `json:"sets"`
}

// SettingsOf describes an era.
func SettingsOf(era spec.Era) Settings {
	out := Settings{Era: era, History: changesOf(spec.History()), Releases: spec.Releases(), ReleaseHistory: changesOf(spec.ReleaseHistory())}
	for _, s := range spec.AllSettings() {
		out.Settings = append(out.Settings, setting{s.Key, s.In(era.Settings()), s.Values, s.Meaning})
	}
	return out
}

func changesOf(history []spec.UpstreamChange) (rows []change) {
	for _, c := range history {
		row := change{ID: c.ID, Date: c.Date}
		for _, o := range c.Sets {
			row.Sets = append(row.Sets, o.String())
		}
		rows = append(rows, row)
	}
	return rows
}

func writeChanges(w io.Writer, changes []change) {
	var lines [][]string
	for _, row := range changes {
		for _, set := range row.Sets {
			lines = append(lines, []string{row.ID, row.Date, set})
			row.ID, row.Date = "", ""
		}
	}
	table(w, "  ", lines)
}

// Write prints the behaviours, the timings and the history.
func (s Settings) Write(w io.Writer) {
	var behaviours, timings [][]string
	for _, row := range s.Settings {
		if len(row.Values) == 0 {
			timings = append(timings, []string{row.Key, row.Value, row.Meaning})
			continue
		}
		values := strings.Replace(" "+strings.Join(row.Values, " ")+" ", " "+row.Value+" ", " ["+row.Value+"] ", 1)
		behaviours = append(behaviours, []string{row.Key, row.Meaning}, []string{"", "  " + strings.TrimSpace(values)})
	}
	fmt.Fprintf(w, "Behaviours, each with its oldest value first, and that of %s in brackets:\n", s.Era)
	table(w, "  ", behaviours)
	fmt.Fprintf(w, "\nTimings in %s. Each takes a duration, a range such as 1ms..20ms, or never:\n", s.Era)
	table(w, "  ", timings)
	fmt.Fprintln(w, "\nUpstream changes. The era before-ID has those above ID, after-ID has that one too, and modern has all:")
	writeChanges(w, s.History)
	fmt.Fprintf(w, "\nThe releases %s to %s are eras too. modern is %s, and latest is %[2]s. These changes tell them apart:\n", s.Releases[0], s.Releases[len(s.Releases)-1], spec.Modern.Release())
	writeChanges(w, s.ReleaseHistory)
}
