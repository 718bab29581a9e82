// Package shard finds the results of a search's shards in files and in pods' logs.
package shard

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"

	"golang.org/x/mod/semver"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/simrun/cmd/simrun/internal/input"
	"example.com/simrun/model/explore"
)

const (
	maxBytes     = 1 << 30
	firstRelease = "0.1.0"
)

// Result is what `simrun explore -o json` prints.
type Result struct {
	Version string `json:"version"`
	// Partial marks a search that was cut short.
	Partial bool `json:"partial,omitempty"`
	// Name is that of the scenario searched, if there was one.
	Name string `json:"name,omitempty"`
	*explore.Result
}

// Reader joins the results in files, in the files of folders, and on standard input.
type Reader struct {
	Stdin io.Reader
	// Version is this release. Results must all be of one release, and none later.
	Version string
	// Warn is told of results that are passed over.
	Warn func(string)
}

// Merge gives what one machine would have found.
func (r Reader) Merge(args []string) (Result, error) {
	merged := Result{Version: r.Version}
	var parts []*explore.Result
	var release string // of every part so far
	for _, path := range expand(args) {
		results, err := r.read(path)
		if err != nil {
			return merged, err
		}
		for _, result := range results {
			if !r.knows(result.Version) {
				return merged, fmt.Errorf("%s: a result of simrun %q cannot be merged by simrun %s", path, result.Version, r.Version)
			}
			if len(parts) > 0 && result.Version != release {
				return merged, fmt.Errorf("%s: a result of simrun %s cannot be merged with those of simrun %s", path, result.Version, release)
			}
			release = result.Version
			merged.Name, parts = result.Name, append(parts, result.Result)
		}
	}
	if len(parts) == 0 {
		return merged, errors.New("found no results to merge; make each with `simrun explore --shard I/N`")
	}
	var err error
	merged.Result, err = explore.Merge(parts)
	return merged, err
}

// knows reports whether release is this one or an earlier one.
func (r Reader) knows(release string) bool {
	return semver.Compare("v"+firstRelease, "v"+release) <= 0 && semver.Compare("v"+release, "v"+r.Version) <= 0
}

// expand puts each folder's own files in its place.
func expand(args []string) (paths []string) {
	for _, arg := range args {
		entries, err := os.ReadDir(arg)
		if err != nil || arg == input.Stdin {
			paths = append(paths, arg)
			continue
		}
		for _, entry := range entries {
			path := filepath.Join(arg, entry.Name())
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

func (r Reader) read(path string) ([]Result, error) {
	stream := r.Stdin
	if path == input.Stdin {
		path = "stdin"
	} else {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close() //nolint:errcheck // it was only read
		stream = file
	}
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(stream, unicode.BOMOverride(transform.Nop)), maxBytes+1))
	if err == nil && len(text) > maxBytes {
		err = fmt.Errorf("larger than the limit of %d GiB", maxBytes>>30)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	results, damaged := scan(text)
	for _, line := range damaged {
		r.Warn(fmt.Sprintf("%s:%d: passed over a result that is cut short or damaged", path, line))
	}
	return results, nil
}

// opening is how a result starts, as printed or with its keys sorted. The group is
// set if it has been spread over lines.
var opening = regexp.MustCompile(`\{[ \t\r]*(\n)?\s*"(?:version|findings)"\s*:`)

// scan picks results out of any other text, such as the prefixes and timestamps of
// kubectl logs. It also gives the lines of those that it could not read.
func scan(text []byte) (results []Result, damaged []int) {
	line := 1
	skip := func(n int) { line, text = line+bytes.Count(text[:n], []byte("\n")), text[n:] }
	for {
		at := opening.FindSubmatchIndex(text)
		if at == nil {
			return results, damaged
		}
		skip(at[0])
		// A result that is cut short must not swallow the next.
		extent, _, _ := bytes.Cut(text, []byte("\n"))
		if spread := at[2] >= 0; spread {
			extent = text
		}
		if next := opening.FindIndex(extent[1:]); next != nil {
			extent = extent[:1+next[0]]
		}
		var result Result
		if err := json.NewDecoder(bytes.NewReader(extent)).Decode(&result); err != nil {
			damaged = append(damaged, line)
		} else if result.Result != nil {
			results = append(results, result)
		}
		skip(len(extent))
	}
}
