package spec

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Option changes what [Load] and [Parse] accept.
type Option func(*options)

type options struct {
	keep      bool
	processes []string
}

// KeepManifests keeps each object's [Manifest], and yields an [Other] for a kind
// with no model, which steps may then name.
func KeepManifests() Option { return func(o *options) { o.keep = true } }

// WithProcesses adds users' processes, such as "operator/foo", as fault targets.
// Each has the worker NAME/workers, and the feed NAME/RESOURCE for any resource.
// Steps may then name objects that nothing declares, as a process may create them.
func WithProcesses(names ...string) Option {
	return func(o *options) { o.processes = append(o.processes, names...) }
}

// Load reads a scenario file. A file or a folder of Kubernetes manifests gives a
// scenario with those objects and no steps. The error lists all of the problems.
func Load(path string, options ...Option) (*Scenario, error) {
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
		if data, err = io.ReadAll(io.LimitReader(file, maxScenarioBytes+1)); err != nil {
			return nil, err
		}
	}
	switch {
	case info.IsDir(), len(data) > maxScenarioBytes && holdsManifests(data) && info.Mode().IsRegular():
		r := newReader(path, options)
		return r.bareManifests(r.manifests.readPaths(path))
	case len(data) > maxScenarioBytes && holdsManifests(data): // a pipe cannot be read again
		rest, err := io.ReadAll(io.LimitReader(file, maxManifestBytes-maxScenarioBytes))
		if err != nil {
			return nil, err
		}
		data = append(data, rest...)
	}
	return Parse(path, data, options...)
}

// Parse is [Load] for a file's content. The name appears in errors, gives the
// scenario's default name, and is what relative paths start from.
func Parse(name string, data []byte, options ...Option) (*Scenario, error) {
	r := newReader(name, options)
	if holdsManifests(data) {
		return r.bareManifests(r.manifests.readBytes(name, data))
	}
	root := r.root(data)
	if root == nil {
		return nil, r.found.err()
	}
	return r.resolve(r.readScenario(root))
}

// IsScenario reports whether data says that it is a scenario, valid or not, rather
// than being Kubernetes manifests or some other file.
func IsScenario(data []byte) bool {
	return !holdsManifests(data) && scenarioMark.Match(decodeText("", data).text)
}

// reader turns one file into forms, which a resolver then turns into a [Scenario].
type reader struct {
	*yamlReader
	options
	manifests manifestReader

	clusterNodes int // read so far, counted before they are made
	// partial means that some declarations could not be read, so a name that is
	// missing may not be the user's mistake.
	partial bool
}

func newReader(name string, options []Option) *reader {
	r := &reader{yamlReader: &yamlReader{file: &textFile{name: name}}}
	for _, option := range options {
		option(&r.options)
	}
	r.manifests.keep = r.keep
	return r
}

// root is the file's one document, or nil after a problem that ends the reading.
func (r *reader) root(data []byte) *yaml.Node {
	if len(data) > maxScenarioBytes {
		r.found = problems{r.file.problemAt(0, 0, "the file is larger than the limit of %d MiB for a scenario", maxScenarioBytes>>20)}
		return nil
	}
	r.file = decodeText(r.file.name, data)
	// A parsed item takes a hundred times the memory of its text.
	if items := bytes.Count(r.file.text, []byte(",")) + bytes.Count(r.file.text, []byte("- ")); items > maxListItems {
		r.found = problems{r.file.problemAt(0, 0, "about %d list items and fields are above the limit of %d", items, maxListItems)}
		return nil
	}
	roots, found := r.file.parseYAML()
	switch {
	case len(found) > 0:
		r.found = found
	case len(roots) == 0:
		r.found = problems{r.file.problemAt(1, 1, "the file is empty; %s", howToStart)}
	case !isMapping(roots[0]):
		r.fail(roots[0], "this is not a scenario; %s", howToStart)
	default:
		if len(roots) > 1 {
			r.fail(roots[1], `a file holds one scenario; put other scenarios in their own files, and Kubernetes objects under "manifests"`)
		}
		return roots[0]
	}
	return nil
}

var howToStart = fmt.Sprintf("a scenario starts with %q and %q", "apiVersion: "+apiVersion, "kind: "+scenarioKind)

// bareManifests is the scenario that holds only some manifests' objects.
func (r *reader) bareManifests(set manifestSet, found problems) (*Scenario, error) {
	form := blankScenario
	form.name, form.at = r.defaultName(), record{node: &yaml.Node{}}
	form.objects = r.imported(set, found, form.at.node)
	return r.resolve(form)
}

// defaultName is the file's name without its folder or extension.
func (r *reader) defaultName() string {
	base := filepath.Base(r.file.name)
	if absolute, err := filepath.Abs(r.file.name); err == nil && r.file.name != "" && strings.Trim(base, ".") == "" {
		base = filepath.Base(absolute)
	}
	switch extension := filepath.Ext(base); strings.ToLower(extension) {
	case ".yaml", ".yml", ".json":
		base = strings.TrimSuffix(base, extension)
	}
	return strings.ToValidUTF8(base, "\ufffd")
}
