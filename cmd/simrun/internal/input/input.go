// Package input turns command-line arguments into scenarios.
package input

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/simrun/cmd/simrun/internal/console"
	"example.com/simrun/internal/suggest"
	"example.com/simrun/scenarios"
	"example.com/simrun/scenarios/spec"
)

const (
	// Stdin is the argument that stands for standard input.
	Stdin = "-"
	// streamLimit is just past the most that package spec accepts, so that it is the
	// one to refuse an endless stream.
	streamLimit = 1<<30 + 1
	// headSize is how much of a file is read to tell a scenario from manifests.
	headSize = 1 << 20
)

// Input is a scenario, and where it came from.
type Input struct {
	*spec.Scenario
	// Arg names it on a command line. It is Stdin for anything that cannot be read twice.
	Arg string
	// text is nil unless it is the whole of a scenario file.
	text []byte
}

var typeKey = regexp.MustCompile(`(?i)\b(apiVersion|kind)["']?\s*:`)

// Source is the scenario's text, fit to be shown. A file that holds Kubernetes
// objects, even in comments, may hold secrets, so it is written afresh.
func (in Input) Source() string {
	const ownKeys = 2
	if !utf8.Valid(in.text) || len(typeKey.FindAll(in.text, ownKeys+1)) != ownKeys {
		return string(spec.Marshal(in.Scenario))
	}
	return strings.ReplaceAll(strings.TrimPrefix(string(in.text), "\ufeff"), "\r\n", "\n")
}

// Reader resolves arguments. Each is a file, a folder of scenarios or of
// manifests, [Stdin], or the name of a bundled scenario; a file comes before a name.
type Reader struct {
	Stdin io.Reader
	// Note is told of files that were passed over, and prompts a terminal.
	Note func(string)
	// Commands are other words that a mistyped argument may have been.
	Commands []string
	Options  []spec.Option
	// Outputs are the files that the command will write, none of which may be an input.
	Outputs []string
}

// All reads every argument. It returns the scenarios that are sound, and the
// problems of all the others.
func (r Reader) All(args []string) ([]Input, error) {
	if i := slices.Index(args, Stdin); i >= 0 && slices.Contains(args[i+1:], Stdin) {
		return nil, errors.New("standard input (-) can be read only once")
	}
	var inputs []Input
	var problems []error
	files := slices.Clone(args)
	for _, arg := range args {
		paths, err := r.expand(arg)
		problems = append(problems, err)
		for _, path := range paths {
			in, err := r.read(path)
			problems = append(problems, err)
			if err == nil {
				inputs, files = append(inputs, in), append(files, in.Inputs...)
			}
		}
	}
	return inputs, errors.Join(append(problems, Protect(files, r.Outputs))...)
}

// One reads one scenario, or makes one cluster of several manifest files and folders.
func (r Reader) One(args []string) (Input, error) {
	in, err := r.one(args)
	if err != nil {
		return Input{}, err
	}
	return in, Protect(slices.Concat(args, in.Inputs), r.Outputs)
}

func (r Reader) one(args []string) (Input, error) {
	var paths []string
	for _, arg := range args {
		more, err := r.expand(arg)
		if err != nil {
			return Input{}, err
		}
		paths = append(paths, more...)
	}
	if len(paths) == 1 {
		return r.read(paths[0])
	}
	for _, path := range paths {
		if err := r.checkManifests(path); err != nil {
			return Input{}, err
		}
	}
	return r.cluster(paths)
}

func (r Reader) checkManifests(path string) error {
	_, bundled := scenarios.Read(path)
	switch info, err := os.Stat(path); {
	case path == Stdin:
		return errors.New("standard input (-) cannot be joined with other manifests; pipe them all in, with --- between")
	case err != nil && !bundled:
		return r.unreadable(path, err)
	case err != nil, info.Mode().IsRegular() && isScenario(path):
		return fmt.Errorf("this command takes one scenario, or manifests that make one cluster, but %q is a scenario among other files", path)
	}
	return nil
}

func (r Reader) cluster(paths []string) (Input, error) {
	text, err := json.Marshal(struct {
		APIVersion string   `json:"apiVersion"`
		Kind       string   `json:"kind"`
		Name       string   `json:"name"`
		Manifests  []string `json:"manifests"`
	}{"simrun/v1", "Scenario", "cluster", paths})
	if err != nil {
		return Input{}, err
	}
	s, err := spec.Parse("the command line", text, r.Options...)
	return Input{Scenario: s, Arg: Stdin}, err
}

func (r Reader) read(arg string) (Input, error) {
	if arg == Stdin {
		if console.IsTerminal(r.Stdin) {
			r.Note("paste the scenario, then press Ctrl-D")
		}
		return r.readStream("stdin", r.Stdin)
	}
	info, err := os.Stat(arg)
	if text, bundled := scenarios.Read(arg); bundled && errors.Is(err, fs.ErrNotExist) {
		s, err := spec.Parse(arg, text, r.Options...)
		return Input{Scenario: s, Arg: arg, text: text}, err
	}
	if err != nil {
		return Input{}, r.unreadable(arg, err)
	}
	if !info.IsDir() && !info.Mode().IsRegular() {
		file, err := os.Open(arg)
		if err != nil {
			return Input{}, r.unreadable(arg, err)
		}
		defer file.Close() //nolint:errcheck // it was only read
		return r.readStream(arg, file)
	}
	return r.readPath(arg)
}

// PathArg spells a path so that it is not taken for a flag.
func PathArg(path string) string {
	if strings.HasPrefix(path, "-") {
		return "./" + path
	}
	return path
}

func (r Reader) readPath(path string) (Input, error) {
	s, err := spec.Load(path, r.Options...)
	in := Input{Scenario: s, Arg: PathArg(path)}
	if text := head(path); len(text) < headSize && spec.IsScenario(text) {
		in.text = text
	}
	return in, err
}

func (r Reader) readStream(name string, stream io.Reader) (Input, error) {
	text, err := io.ReadAll(io.LimitReader(stream, streamLimit))
	if err != nil {
		return Input{}, fmt.Errorf("%s: %w", name, err)
	}
	s, err := spec.Parse(name, text, r.Options...)
	if !spec.IsScenario(text) {
		text = nil
	}
	return Input{Scenario: s, Arg: Stdin, text: text}, err
}

// unreadable explains why a path cannot be opened, with what may have been meant.
func (r Reader) unreadable(path string, err error) error {
	if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	folder, name := filepath.Split(path)
	entries, _ := os.ReadDir(filepath.Clean(folder)) // a missing folder has no near miss
	var neighbours []string
	for _, entry := range entries {
		neighbours = append(neighbours, entry.Name())
	}
	hint := "`simrun list` names the bundled scenarios"
	hint = suggest.Hint(strings.TrimSuffix(name, filepath.Ext(name)), slices.Concat(r.Commands, scenarios.Names()), hint)
	if near, ok := suggest.Nearest(name, neighbours); ok && (HasExtension(near) || folder != "") {
		hint = fmt.Sprintf("did you mean %q?", folder+near)
	}
	return fmt.Errorf("there is no file or bundled scenario %q; %s", path, hint)
}
