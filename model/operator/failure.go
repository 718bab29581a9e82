package operator

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"example.com/simrun/model"
	"example.com/simrun/model/internal/search/failure"
	"example.com/simrun/model/operator/internal/pool"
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
		return verdict{text: failure.Tell(scenario, result)}, nil
	}
	return s.fail(scenario, result, "", spec.Marshal(scenario)), nil
}

// fail tells of a result, and saves its timeline, and its scenario if that has no file.
func (s *rig) fail(scenario *spec.Scenario, result *model.Result, preface string, source []byte) verdict {
	stem := s.stem(scenario)
	file := cmp.Or(scenario.File, stem+".yaml")
	f := failure.Failure{
		Scenario: scenario, Result: result, Source: source,
		File: file, OnDisk: scenario.File != "", Timeline: stem + ".html", Replay: s.replayCommand(file),
	}
	note := fmt.Sprintf("scenario: %s\ntimeline: %s", report.Printable(f.File), report.Printable(f.Timeline))
	return verdict{text: preface + f.Save(note), failed: true}
}

// keep saves a scenario that has no result to show, and says where.
func (s *rig) keep(scenario *spec.Scenario, source []byte) string {
	file := s.stem(scenario) + ".yaml"
	err := os.MkdirAll(s.out, 0o777)
	if err == nil {
		err = os.WriteFile(file, source, 0o666)
	}
	if err != nil {
		return fmt.Sprintf("cannot save the failure: %v\nIts scenario is:\n%s", err, source)
	}
	return fmt.Sprintf("replay: %s\nscenario: %s", report.Command(s.replayCommand(file)...), report.Printable(file))
}

func (s *rig) stem(scenario *spec.Scenario) string {
	return filepath.Join(s.out, fileStem(s.t.Name()+"-"+scenario.Name))
}

// replayCommand runs only the present test, from anywhere in its module.
func (s *rig) replayCommand(file string) []string {
	folder, _ := os.Getwd()
	return []string{"env", replayVariable + "=" + file, "go", "test", "-run", pool.Selector(s.t), cmp.Or(folder, ".")}
}

var unsafeInNames = regexp.MustCompile(`[^A-Za-z0-9_]+`)

func fileStem(name string) string {
	stem := strings.Trim(unsafeInNames.ReplaceAllString(name, "-"), "-")
	return stem[:min(len(stem), maxStem)]
}
