// Package overlay makes the changes to Go's runtime under which Kubernetes runs in
// virtual time and replays exactly. They are applied to the user's own GOROOT by
// `go build -overlay`. The real engine's package simruntime has their tests, and package
// bubble seeds them for a user's operator.
//
// A change here can recompile all of Kubernetes.
package overlay

import (
	"crypto/sha256"
	"embed"
	"encoding/json"
	"fmt"
	"go/version"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2/maybe"
)

// series is the release of Go whose runtime the patches were written for and tested on.
const series = "go1.26"

//go:embed additions
var added embed.FS

// check refuses a version of Go, as `go env GOVERSION` gives it, that the overlay does not know.
func check(goVersion string) error {
	if version.Lang(goVersion) == series && version.Compare(goVersion, series+".0") >= 0 {
		return nil
	}
	return fmt.Errorf("simrun's changes to Go's runtime have been tested only with %s, but this is %s; "+
		"to have Go fetch a release that works, run again with GOTOOLCHAIN=%s.8", series, goVersion, series)
}

// write puts the overlay for goroot in a folder under cache that is named after its
// contents, and returns the file to give to -overlay. Several may run at once.
func write(goroot, cache string) (string, error) {
	files, err := generate(filepath.Join(goroot, "src"), patches)
	if err != nil {
		return "", err
	}
	sum := sha256.New()
	fmt.Fprintln(sum, goroot)
	names := slices.Sorted(maps.Keys(files))
	for _, name := range names {
		fmt.Fprintln(sum, name, len(files[name]), files[name])
	}
	dir := filepath.Join(cache, fmt.Sprintf("overlay-%x", sum.Sum(nil)[:8]))
	var index struct{ Replace map[string]string }
	index.Replace = map[string]string{}
	for _, name := range names {
		path := filepath.Join(dir, name)
		index.Replace[filepath.Join(goroot, "src", name)] = path
		err = writeFile(path, []byte(files[name]))
		if err != nil {
			return "", err
		}
	}
	encoded, err := json.Marshal(index)
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, "overlay.json")
	return path, writeFile(path, encoded)
}

// writeFile leaves a file that is there, since its folder's name fixes its contents.
func writeFile(path string, data []byte) error {
	_, err := os.Stat(path)
	if err == nil {
		return nil
	}
	err = os.MkdirAll(filepath.Dir(path), 0o755)
	if err != nil {
		return err
	}
	return maybe.WriteFile(path, data, 0o644)
}

// generate returns the new text of each changed file, by its path under src.
func generate(src string, patches []patch) (map[string]string, error) {
	files := map[string]string{}
	for _, p := range patches {
		if _, read := files[p.file]; !read {
			text, err := os.ReadFile(filepath.Join(src, p.file))
			if err != nil {
				return nil, err
			}
			files[p.file] = string(text)
		}
		if n := strings.Count(files[p.file], p.anchor); n != 1 {
			return nil, fmt.Errorf("this Go's source is not what simrun was tested with: %s has %q %d times, not once",
				filepath.Join(src, p.file), p.anchor, n)
		}
		files[p.file] = strings.Replace(files[p.file], p.anchor, p.replacement, 1)
	}
	for _, file := range slices.Sorted(maps.Keys(additions)) {
		for _, name := range additions[file] {
			text, err := added.ReadFile("additions/" + name + ".go.txt")
			if err != nil {
				return nil, err
			}
			files[file] += "\n" + string(text)
		}
	}
	return files, nil
}
