package operator

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/google/renameio/v2/maybe"

	"example.com/simrun/model"
	"example.com/simrun/model/present"
	"example.com/simrun/report"
	"example.com/simrun/scenarios/spec"
)

// maxStem keeps the names of saved files within what file systems allow.
const maxStem = 120

// test plays a scenario as it is.
func (s *rig) test(scenario *spec.Scenario) (verdict, error) {
	result, err := s.run(scenario)
	if err != nil {
		return verdict{}, err
	}
	if result.OK {
		text, err := tell(report.Report{Scenarios: []report.Scenario{present.Scenario(scenario, result, noReplay)}})
		return verdict{text: text}, err
	}
	return s.fail(scenario, result, "", spec.Marshal(scenario))
}

func noReplay(model.VariantResult) []string { return nil }

// fail tells the story of a result, and saves its scenario and timeline. A folder
// that cannot be written to does not lose the story.
func (s *rig) fail(scenario *spec.Scenario, result *model.Result, preface string, source []byte) (verdict, error) {
	stem := filepath.Join(s.out, fileStem(s.t.Name()+"-"+scenario.Name))
	file := stem + ".yaml"
	if scenario.File != "" {
		file = scenario.File
	}
	shown := present.Scenario(scenario, result, func(model.VariantResult) []string { return s.replayCommand(file) })
	shown.Source = string(source)
	page := report.Report{Scenarios: []report.Scenario{shown}}
	story, err := tell(page)
	if err != nil {
		return verdict{}, err
	}
	if err = os.MkdirAll(s.out, 0o777); err == nil {
		if err = page.Save(stem + ".html"); scenario.File == "" {
			err = errors.Join(err, maybe.WriteFile(file, source, 0o666))
		}
	}
	saved := fmt.Sprintf("scenario: %s\ntimeline: %s.html", report.Printable(file), report.Printable(stem))
	if err != nil {
		saved = fmt.Sprintf("cannot save the failure: %v\nIts scenario is:\n%s", err, source)
	}
	return verdict{text: preface + story + "\n" + saved, failed: true}, nil
}

func tell(r report.Report) (string, error) {
	text := bytes.NewBufferString("\n")
	err := r.Write(text, report.Text)
	return text.String(), err
}

// replayCommand runs only the present test, from anywhere in its module.
func (s *rig) replayCommand(file string) []string {
	levels := strings.Split(s.t.Name(), "/")
	for i, level := range levels {
		levels[i] = "^" + regexp.QuoteMeta(level) + "$"
	}
	folder, _ := os.Getwd()
	return []string{"env", replayVariable + "=" + file, "go", "test", "-run", strings.Join(levels, "/"), cmp.Or(folder, ".")}
}

var unsafeInNames = regexp.MustCompile(`[^A-Za-z0-9_]+`)

func fileStem(name string) string {
	stem := strings.Trim(unsafeInNames.ReplaceAllString(name, "-"), "-")
	return stem[:min(len(stem), maxStem)]
}
