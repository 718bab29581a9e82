package format

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"example.com/simrun/scenarios/internal/codec"
	"example.com/simrun/scenarios/internal/kubeyaml"
	"example.com/simrun/scenarios/internal/manifest"
	"example.com/simrun/scenarios/internal/sniff"
	"example.com/simrun/scenarios/internal/spec"
	"example.com/simrun/scenarios/internal/yamlfile"
)

// Options change what is accepted.
type Options struct {
	// Keep keeps each object's manifest, and admits kinds with no model.
	Keep bool
	// Real, with Keep, reads manifests for the real engine.
	Real bool
	// FullNotes makes the notes list everything.
	FullNotes bool
	// Processes are users' own, which faults may name.
	Processes []string
}

// Load reads a scenario file. A file or a folder of Kubernetes manifests gives a
// scenario with those objects and no steps. The error lists all of the problems.
func Load(path string, options Options) (*spec.Scenario, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	var data []byte
	if !info.IsDir() {
		data, err = io.ReadAll(io.LimitReader(file, maxScenarioBytes+1))
		if err != nil {
			return nil, err
		}
	}
	switch {
	case info.IsDir(), len(data) > maxScenarioBytes && sniff.HoldsManifests(data) && info.Mode().IsRegular():
		r := newReader(path, options)
		return r.bareManifests(r.manifests.ReadPaths(path))
	case len(data) > maxScenarioBytes && sniff.HoldsManifests(data): // a pipe cannot be read again
		rest, err := io.ReadAll(io.LimitReader(file, kubeyaml.MaxFileBytes-maxScenarioBytes))
		if err != nil {
			return nil, err
		}
		data = append(data, rest...)
	}
	s, err := Parse(path, data, options)
	if err != nil {
		return nil, err
	}
	s.Inputs = append([]string{path}, s.Inputs...)
	return s, nil
}

// Parse is [Load] for a file's content. The name appears in errors, gives the
// scenario's default name, and is what relative paths start from.
func Parse(name string, data []byte, options Options) (*spec.Scenario, error) {
	r := newReader(name, options)
	if sniff.HoldsManifests(data) {
		return r.bareManifests(r.manifests.ReadBytes(name, data))
	}
	s, err := r.parseScenario(data)
	if err == nil || !r.faultyManifests || options.Real {
		return s, err
	}
	// The first release of the format read less of a manifest, and what it opened must open.
	r = newReader(name, options)
	r.manifests.Pardon = true
	s, stillFaulty := r.parseScenario(data)
	if stillFaulty != nil {
		return nil, err
	}
	return s, nil
}

func (r *reader) parseScenario(data []byte) (*spec.Scenario, error) {
	root := r.root(data)
	if root == nil {
		return nil, r.Found.Err()
	}
	return r.scenario(r.readScenario(root))
}

// scenario resolves a form, and says where its parts came from.
func (r *reader) scenario(form scenarioForm) (*spec.Scenario, error) {
	s, err := r.resolve(form)
	if err != nil {
		return nil, err
	}
	s.DefaultNodes, s.Inputs, s.MainContainers = form.declaresNoNode(), r.manifests.Files(), r.manifests.MainContainers()
	return s, nil
}

// reader turns one file into forms, which a resolver then turns into a [Scenario].
type reader struct {
	*codec.Reader
	Options
	manifests manifest.Reader

	clusterNodes int // read so far, counted before they are made
	// partial means that some declarations could not be read, so a name that is
	// missing may not be the user's mistake.
	partial bool
	// faultyManifests means that some problem lies in a Kubernetes object.
	faultyManifests bool
}

func newReader(name string, options Options) *reader {
	r := &reader{Reader: &codec.Reader{File: &yamlfile.File{Name: name}}}
	r.Options = options
	r.manifests.Keep, r.manifests.Real = r.Keep, r.Real
	if r.FullNotes {
		r.manifests.NoteInFull()
	}
	return r
}

// root is the file's one document, or nil after a problem that ends the reading.
func (r *reader) root(data []byte) *yaml.Node {
	if len(data) > maxScenarioBytes {
		r.Found = yamlfile.Problems{r.File.ProblemAt(0, 0, "the file is larger than the limit of %d MiB for a scenario", maxScenarioBytes>>20)}
		return nil
	}
	r.File = yamlfile.Decode(r.File.Name, data)
	// A parsed item takes a hundred times the memory of its text.
	if items := bytes.Count(r.File.Text, []byte(",")) + bytes.Count(r.File.Text, []byte("- ")); items > maxListItems {
		r.Found = yamlfile.Problems{r.File.ProblemAt(0, 0, "about %d list items and fields are above the limit of %d", items, maxListItems)}
		return nil
	}
	roots, found := r.File.ParseYAML()
	switch {
	case len(found) > 0:
		r.Found = found
	case len(roots) == 0:
		r.Found = yamlfile.Problems{r.File.ProblemAt(1, 1, "the file is empty; %s", howToStart)}
	case !codec.IsMapping(roots[0]):
		r.Fail(roots[0], "this is not a scenario; %s", howToStart)
	default:
		if len(roots) > 1 {
			r.Fail(roots[1], `a file holds one scenario; put other scenarios in their own files, and Kubernetes objects under "manifests"`)
		}
		return roots[0]
	}
	return nil
}

var howToStart = fmt.Sprintf("a scenario starts with %q and %q", "apiVersion: "+apiVersion, "kind: "+scenarioKind)

// bareManifests is the scenario that holds only some manifests' objects.
func (r *reader) bareManifests(set manifest.Set, found yamlfile.Problems) (*spec.Scenario, error) {
	form := blankScenario
	form.name, form.at = r.defaultName(), codec.Record{Node: &yaml.Node{}}
	form.objects = r.imported(set, found, form.at.Node)
	return r.scenario(form)
}

// defaultName is the file's name without its folder or extension.
func (r *reader) defaultName() string {
	base := filepath.Base(r.File.Name)
	if absolute, err := filepath.Abs(r.File.Name); err == nil && r.File.Name != "" && strings.Trim(base, ".") == "" {
		base = filepath.Base(absolute)
	}
	switch extension := filepath.Ext(base); strings.ToLower(extension) {
	case ".yaml", ".yml", ".json":
		base = strings.TrimSuffix(base, extension)
	}
	return strings.ToValidUTF8(base, "\ufffd")
}
