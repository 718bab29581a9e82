// Package mutant plants small faults in a copy of Kubernetes, by which the search is measured.
// One build holds them all, and an environment variable switches one on.
package mutant

import (
	_ "embed"
	"fmt"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"strings"

	"sigs.k8s.io/yaml"
)

// The environment of a planted build.
const (
	// onVariable names the mutant to switch on.
	onVariable = "SIMRUN_MUTANT"
	// askedVariable names a file, which gains a line for each mutant whose switch a run reads.
	askedVariable = "SIMRUN_MUTANTS_ASKED"
)

// mutant is one rule of mutants.yaml.
type mutant struct {
	Name, Removes string
	File          string
	// After, unless empty, is a text that comes once in the file. Find is the first match after it.
	After, Find, With string
	Witness           string
}

//go:embed mutants.yaml
var rules []byte

func mutants() (all []mutant, err error) {
	err = yaml.UnmarshalStrict(rules, &all)
	return all, err
}

// Plant edits the Kubernetes source in a folder. No line changes its number.
func Plant(kubernetes string) error {
	all, err := mutants()
	if err != nil {
		return err
	}
	for _, m := range all {
		err = m.plant(filepath.Join(kubernetes, m.File))
		if err != nil {
			return fmt.Errorf("%s: %w", m.Name, err)
		}
	}
	return nil
}

func (m mutant) plant(path string) error {
	source, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	edited, err := m.edit(string(source))
	if err != nil {
		return err
	}
	file, err := parser.ParseFile(token.NewFileSet(), path, edited, parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	err = os.WriteFile(path, []byte(edited), 0o644)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(filepath.Dir(path), "mutant.go"), fmt.Appendf(nil, switchSource, file.Name.Name), 0o644)
}

func (m mutant) edit(source string) (string, error) {
	landmark := m.After
	if landmark == "" {
		landmark = m.Find
	}
	at := strings.Index(source, landmark)
	if strings.Count(source, landmark) != 1 || !strings.Contains(source[at:], m.Find) {
		return "", fmt.Errorf("%s no longer has the one place that this rule patches", m.File)
	}
	with := strings.NewReplacer("$0", m.Find, "$on", fmt.Sprintf("mutantOn(%q)", m.Name)).Replace(m.With)
	return source[:at] + strings.Replace(source[at:], m.Find, with, 1), nil
}

// switchSource is added to each package that has a mutant.
const switchSource = `package %s

import "os"

func mutantOn(name string) bool {
	if asked, err := os.OpenFile(os.Getenv("` + askedVariable + `"), os.O_WRONLY|os.O_APPEND, 0); err == nil {
		asked.WriteString(name + "\n")
		asked.Close()
	}
	return os.Getenv("` + onVariable + `") == name
}
`
