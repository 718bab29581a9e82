// Package findings saves what a search found, and sets it out for package report.
package findings

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2/maybe"

	"example.com/simrun/cmd/simrun/internal/input"
	"example.com/simrun/cmd/simrun/internal/listing"
	"example.com/simrun/model/explore"
	"example.com/simrun/model/present"
	"example.com/simrun/report"
)

// Prepare makes a folder and tries it, so that a search is not lost for want of one.
// The empty name is no folder.
func Prepare(folder string) error {
	if folder == "" {
		return nil
	}
	err := os.MkdirAll(folder, 0o777)
	if err == nil {
		err = Probe(folder)
	}
	if err != nil {
		return fmt.Errorf("cannot save findings in %q: %w", folder, err)
	}
	return nil
}

// Probe says why no file can be made in a folder.
func Probe(folder string) error {
	probe, err := os.CreateTemp(folder, ".simrun-")
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot write in %q: %w", folder, failed.Err)
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}

// Save writes each finding's scenario in a prepared folder, under the name of its
// invariant, and sets its File.
func Save(folder string, found []explore.Finding) (err error) {
	for i := 0; i < len(found) && err == nil; i++ {
		if f := &found[i]; f.File == "" {
			f.File, err = SaveAs(folder, string(f.Invariant), f.Scenario)
		}
	}
	return err
}

// SaveAs writes a scenario in a prepared folder, and returns its path, which is empty if
// the folder is. The name gains a number if it holds something else.
func SaveAs(folder, name, scenario string) (string, error) {
	stem := filepath.Join(folder, strings.ReplaceAll(name, "/", "-"))
	for n := 1; folder != ""; n++ {
		path := stem + ".yaml"
		if n > 1 {
			path = fmt.Sprintf("%s-%d.yaml", stem, n)
		}
		text, err := os.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			text = []byte(scenario)
			err = maybe.WriteFile(path, text, 0o666)
		}
		if err != nil {
			return "", fmt.Errorf("cannot save a finding: %w", err)
		}
		if string(text) == scenario {
			return path, nil
		}
	}
	return "", nil
}

// run sets out a finding's violating run. One that was not saved has no command to replay it.
func run(f explore.Finding) report.Variant {
	var replay []string
	switch {
	case f.File == "":
	case f.Run.Runs == 0: // it was not replayed here
		replay = []string{"simrun", "run", input.PathArg(f.File), "--engine", f.Run.Engine}
	default:
		once := input.Selection{Seed: &f.Run.Seed, Runs: 1, Real: f.Run.Engine == input.RealEngine}
		replay = append([]string{"simrun", "run", input.PathArg(f.File)}, once.Flags()...)
	}
	v := present.Variant(f.Run, replay)
	v.Name = ""
	return v
}

// Report sets out one finding as a scenario of its own.
func Report(name, description string, f explore.Finding, options report.Options) report.Report {
	return report.Report{
		Scenarios: []report.Scenario{{Name: name, Description: description, Source: f.Scenario, Variants: []report.Variant{run(f)}}},
		Options:   options,
	}
}

// Search sets out a search, which partial says was cut short.
func Search(name string, r *explore.Result, partial bool) report.Search {
	out := report.Search{Name: name, Played: present.Played(r.Engine, r.Kubernetes), Notes: r.Notes, Runs: r.Runs, Reached: map[string]int{}}
	switch {
	case partial:
		out.Incomplete = "interrupted"
	case r.Incomplete > 0:
		out.Incomplete = listing.Count(r.Incomplete, "run") + " " + listing.Undecided(r.Played)
	}
	for event, runs := range r.Reached { //maporder:ok copies a map
		out.Reached[string(event)] = runs
	}
	for _, f := range r.Findings {
		f.Run.Note = "" // the search's notes have it
		out.Discoveries = append(out.Discoveries, report.Discovery{
			Invariant: string(f.Invariant), FirstRun: f.FirstRun, Count: f.Count, Source: f.Scenario, Steps: f.Steps, File: f.File, Run: run(f),
			Confirmation: f.Confirmation, Unshrunk: f.Unshrunk, Cause: cause(f),
		})
	}
	return out
}

// cause is equal for findings that come down to one thing, whichever invariants they break: a
// known flaw, or else the settings that prevent them, or else their steps.
func cause(f explore.Finding) string {
	_, steps, _ := strings.Cut(f.Scenario, "\nsteps:")
	if f.Known != nil {
		return f.Known.Scenario
	}
	return cmp.Or(strings.Join(f.PreventedBy, " "), steps)
}
