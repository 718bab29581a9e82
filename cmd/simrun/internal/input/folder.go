package input

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/simrun/scenarios/spec"
)

// skippedNamed is how many of a folder's other files a note names.
const skippedNamed = 3

// expand gives the scenario files below a folder, in order. Any other argument,
// and a folder with no scenario, stands for itself.
func (r Reader) expand(arg string) ([]string, error) {
	if info, err := os.Stat(arg); arg == Stdin || err != nil || !info.IsDir() {
		return []string{arg}, nil
	}
	var found, skipped []string
	// The separator makes the walk follow a folder that is itself a link.
	root := arg + string(filepath.Separator)
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		hidden := err == nil && path != root && strings.HasPrefix(entry.Name(), ".")
		switch {
		case hidden && entry.IsDir():
			return filepath.SkipDir
		case err != nil, hidden, entry.IsDir(), !HasExtension(path):
		case isScenario(path):
			found = append(found, path)
		default:
			skipped = append(skipped, path)
		}
		return err
	})
	switch {
	case err != nil:
		return nil, err
	case len(found) == 0:
		return []string{arg}, nil
	case len(skipped) > skippedNamed:
		skipped = append(skipped[:skippedNamed], fmt.Sprintf("and %d more", len(skipped)-skippedNamed))
	}
	if len(skipped) > 0 {
		r.Note("passed over files that are not scenarios: " + strings.Join(skipped, ", "))
	}
	return found, nil
}

// HasExtension reports whether a path is named as scenarios and manifests are.
func HasExtension(path string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(path)))
}

func isScenario(path string) bool { return spec.IsScenario(head(path)) }

// head is the start of a plain file, or nil. Whoever reads the whole reports any error.
func head(path string) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close() //nolint:errcheck // it was only read
	text, _ := io.ReadAll(io.LimitReader(file, headSize))
	return text
}
