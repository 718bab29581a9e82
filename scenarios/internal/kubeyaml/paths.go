package kubeyaml

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"example.com/simrun/scenarios/internal/yamlfile"
)

// MaxFileBytes is the limit on the size of a manifest file.
const MaxFileBytes = 1 << 30

var (
	manifestExtensions = []string{".yaml", ".yml", ".json"}
	kustomizationNames = []string{"kustomization.yaml", "kustomization.yml", "Kustomization"}
)

// readPath reads a file or a folder that the user named.
func (b *Reader) readPath(path string) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		b.failFile(path, "%v", withoutPath(err))
	case info.IsDir():
		objects, found := b.objects, len(b.found)
		files, patches := b.listFolder(path)
		for _, file := range files {
			if patches[file] {
				b.Notes.read = withKey(b.Notes.read, file)
				b.Notes.skipFile(file)
			} else {
				b.readFile(file, true)
			}
		}
		if b.objects == objects && len(b.found) == found {
			b.failFile(path, "no Kubernetes objects in this folder's .yaml, .yml and .json files")
		}
	default:
		b.readFile(path, false)
	}
}

// listFolder returns the files below root that may be manifests, in order, and the
// set of those that belong to Kustomize. It follows links to files only.
func (b *Reader) listFolder(root string) (files []string, patches map[string]bool) {
	patches = map[string]bool{}
	for folders := []string{root}; len(folders) > 0; folders = folders[1:] {
		entries, err := os.ReadDir(folders[0])
		if err != nil {
			b.failFile(folders[0], "%v", withoutPath(err))
		}
		for _, entry := range entries {
			name, path := entry.Name(), filepath.Join(folders[0], entry.Name())
			switch {
			case strings.HasPrefix(name, "."):
			case entry.IsDir():
				folders = append(folders, path)
			case !isRegularFile(path):
				b.Notes.skipFile(path)
			case slices.Contains(kustomizationNames, name):
				b.Notes.Assume(AssumedUnbuilt)
				files, patches[path] = append(files, path), true
				for _, patch := range kustomizePatches(path) {
					patches[filepath.Join(folders[0], patch)] = true
				}
			case slices.Contains(manifestExtensions, strings.ToLower(filepath.Ext(name))):
				files = append(files, path)
			}
		}
	}
	slices.Sort(files)
	return files, patches
}

func isRegularFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// kustomizePatches lists the patch files that a kustomization names. They look like
// objects, but are only parts of them. A broken kustomization names none.
func kustomizePatches(path string) []string {
	data, err := readAtMost(path, maxObjectBytes)
	if err != nil {
		return nil
	}
	file := yamlfile.Decode(path, data)
	var paths []string
	_ = file.EachDocument(func(root *yaml.Node) {
		for _, key := range []string{"patches", "patchesStrategicMerge", "patchesJson6902"} {
			if list := manifestField(root, key); list != nil {
				for _, patch := range list.Content {
					paths = append(paths, yamlfile.Unalias(patch).Value, manifestText(patch, "path"))
				}
			}
		}
	})
	return paths
}

func (b *Reader) readFile(path string, inFolder bool) {
	b.Notes.read = withKey(b.Notes.read, path)
	data, err := readAtMost(path, MaxFileBytes)
	switch {
	case errors.Is(err, errPastLimit):
		b.failTooLarge(path)
	case err != nil:
		b.failFile(path, "%v", withoutPath(err))
	default:
		b.readData(path, data, inFolder)
	}
}

func (b *Reader) failTooLarge(name string) {
	b.failFile(name, "larger than the limit of %d GiB for a manifest file", MaxFileBytes>>30)
}

var errPastLimit = errors.New("past the limit")

// readAtMost refuses a file that is past the limit before reading it, and a pipe
// as soon as it passes the limit.
func readAtMost(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // it was only read
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() > limit {
		return nil, errPastLimit
	}
	data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	size, err := data.ReadFrom(io.LimitReader(file, limit+1))
	if size > limit {
		return nil, errPastLimit
	}
	return data.Bytes(), err
}

// withoutPath drops the path from an error, since a problem starts with it.
func withoutPath(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}
