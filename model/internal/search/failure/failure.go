// Package failure tells why a Go test's scenario failed, and leaves it behind as files.
package failure

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2/maybe"

	"example.com/simrun/model"
	"example.com/simrun/model/present"
	"example.com/simrun/report"
	"example.com/simrun/scenarios/spec"
)

// Failure is a scenario that failed a test, and where to keep it.
type Failure struct {
	Scenario *spec.Scenario
	Result   *model.Result
	// Source is the scenario's text.
	Source []byte
	// File is where Source is saved, unless OnDisk says that it is there already.
	File   string
	OnDisk bool
	// Timeline is where the picture or page is saved, in the format of its extension.
	// Its folder is made, and is File's too unless OnDisk is set.
	Timeline string
	// Replay is the command that plays File, one word an element.
	Replay []string
}

// Save writes the files, and returns the result as text, followed by the given note of
// where they are. If they cannot be written, the reason and Source take the note's
// place, so that nothing is lost.
func (f Failure) Save(note string) string {
	page := pageOf(f.Scenario, f.Result, f.Replay)
	page.Scenarios[0].Source = string(f.Source)
	err := f.write(page)
	if err != nil {
		note = fmt.Sprintf("cannot save the failure: %v\nIts scenario is:\n%s", err, f.Source)
	}
	return text(page) + "\n" + note
}

func (f Failure) write(page report.Report) error {
	err := os.MkdirAll(filepath.Dir(f.Timeline), 0o777)
	if err != nil {
		return err
	}
	if !f.OnDisk {
		err = maybe.WriteFile(f.File, f.Source, 0o666)
	}
	return errors.Join(err, page.Save(f.Timeline))
}

// Tell returns a result as text for a test's log, and saves nothing.
func Tell(s *spec.Scenario, result *model.Result) string { return text(pageOf(s, result, nil)) }

func pageOf(s *spec.Scenario, result *model.Result, replay []string) report.Report {
	return report.Report{Scenarios: []report.Scenario{present.Scenario(s, result, func(model.VariantResult) []string { return replay })}}
}

// text starts on a line of its own, clear of the test's file and line.
func text(page report.Report) string {
	var out strings.Builder
	_ = page.Write(&out, report.Text) // only the writer can fail, and a Builder does not
	return "\n" + out.String()
}
